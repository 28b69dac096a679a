// The visitors' map: follows the scene, and turns clicks and drags into a new start or destination.

import { scene, watchScene } from "../search/scene.js";
import { coveredPx, isPhone } from "../search/sheet.js";
import { data, destination, isForYou, watch } from "../search/state.js";
import { setDestination, setStart } from "../search/trip.js";
import { origin } from "../search/understood.js";
import { h, icon } from "../shared/dom.js";
import { t } from "../shared/words.js";
import { boundsOf, createMap, draggablePin, isOnEarth, lngLat, startPin } from "./base.js";
import { followOwnView, ownCamera } from "./own-view.js";
import { resultPins } from "./pins.js";
import { showPlaces } from "./places.js";
import { planLegs, routeLines } from "./routes.js";
import { offerStops, onDrop } from "./stops.js";

const CLOSEST_ZOOMS = { list: 16.3, place: 17 };
const heading = () => (isForYou() ? null : destination());

function padding() {
  const share = Math.min(1, innerHeight / 700);
  if (!isPhone.matches)
    return { top: 110, right: 110 * share, bottom: 70 * share, left: 90 * share };
  return { top: 155 * share, right: 40, bottom: coveredPx() + 30 * share, left: 40 };
}

/** All that the present view is about. */
function subjectBounds() {
  const { places, chosen, routes, outline } = scene;
  // The area within reach can be far wider than the results, whose pins would then pile up.
  const listed = places.length ? [places, scene.plan && planLegs(scene.plan)] : [outline];
  const features = chosen ? [chosen, routes?.options, routes?.onward] : listed;
  const geometries = features.flat().flatMap((feature) => {
    const route = chosen ? null : feature?.properties.route;
    return [feature?.geometry, route].filter(Boolean);
  });
  const stops = [origin(), heading()].filter((stop) => stop && isOnEarth(stop)).map(lngLat);
  // A start that led to nothing may be far from the data, where the map is blank.
  const frame = geometries.length ? [] : [lngLat(data.centre)];
  return boundsOf([geometries.map(({ coordinates }) => coordinates), stops, frame]);
}

const framing = () => ({
  padding: padding(),
  maxZoom: CLOSEST_ZOOMS[scene.chosen ? "place" : "list"],
});

export async function showMap() {
  const map = await createMap(
    data,
    ownCamera() ?? { bounds: subjectBounds(), fitBoundsOptions: framing() },
  );
  if (!map) return;
  showPlaces(map);
  const drawLines = routeLines(map);
  const drawPins = resultPins(map);
  const moveStart = draggablePin(map, startPin(), onDrop(setStart, placeStops));
  const flag = h("div.end-pin", { role: "img", "aria-label": t("Destination") }, icon("flag"));
  const moveDestination = draggablePin(map, flag, onDrop(setDestination, placeStops));
  offerStops(map);
  followOwnView(map);

  function placeStops() {
    moveStart(origin());
    moveDestination(heading());
  }

  let framed = String(subjectBounds().toArray());
  function reframe() {
    const bounds = subjectBounds();
    if (ownCamera() || String(bounds.toArray()) === framed) return;
    framed = String(bounds.toArray());
    map.fitBounds(bounds, { ...framing(), duration: 500 });
  }

  isPhone.addEventListener("change", () => {
    map.resize();
    framed = null;
    reframe();
  });

  function showStep(center) {
    const { top, bottom } = padding();
    map.easeTo({ center, zoom: Math.max(map.getZoom(), 17), offset: [0, (top - bottom) / 2] });
  }

  watchScene((changes) => {
    if (changes.trip) moveStart(origin());
    drawLines(changes);
    drawPins(changes);
    if (changes.step) showStep(changes.step);
    else if (["places", "chosen", "routes", "outline"].some((part) => part in changes)) reframe();
  });
  watch(() => {
    if (ownCamera()) framed = null;
    placeStops();
    drawLines({});
  });
}
