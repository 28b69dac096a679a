// What the map should show. The list writes here, and never waits for the map to exist.

export const scene = {
  places: [], // the results, as GeoJSON features
  asked: null, // the question that they answer
  trip: {}, // where the words moved the start to, and how they said to travel
  plan: null, // the day plan whose stops the places are
  gone: [], // the ids of places that turned out to be deleted or closed
  area: null, // what the visitor moved the map to see: { bbox, middle, holdsStart }
  chosen: null, // the feature of the open place
  routes: null, // its routes, once known: { options, onward }
  step: null, // the position of a step that the visitor asked to see
  outline: null, // the area within reach
  pointedAt: null, // the id of the result under the pointer or the focus
};

const listeners = [];

export function updateScene(changes) {
  Object.assign(scene, changes);
  for (const listener of listeners) listener(changes);
}

export function watchScene(listener) {
  listeners.push(listener);
  listener(scene);
}
