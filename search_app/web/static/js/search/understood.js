// The trip that the typed words asked for.

import { scene } from "./scene.js";
import { start, state } from "./state.js";

export function tripOf({ near, mode, understood = [] } = {}) {
  const [lon, lat] = near?.geometry.coordinates ?? [];
  return {
    start: near && { lat, lon },
    mode: understood.some((each) => each.as === "mode") && mode,
  };
}

/** Where the listed routes begin: the visitor's start, unless the words named another. */
export const origin = () => scene.trip.start || start();

export const travelMode = () => scene.trip.mode || state.mode;
