// The analysts' map: cells coloured by their places' mean sentiment, and the start of the query.

import { Popup } from "../../vendor/maplibre-gl.mjs";
import { counted } from "../shared/format.js";
import { unwrapped, wrapped } from "../shared/longitude.js";
import { createMap, draggablePin, isOnEarth, overlay, startPin } from "./base.js";

// Orange to teal, which colour-blind eyes tell apart. The legend in analysts.css has the same.
const RAMP = [-0.6, "#d9622b", 0, "#d8d2bd", 0.6, "#0f9488"];

const cellLayers = () => [
  {
    type: "fill",
    paint: {
      "fill-color": ["interpolate", ["linear"], ["get", "mean_score"], ...RAMP],
      "fill-opacity": 0.72,
    },
  },
];

function corners(box) {
  const [west, south, east, north] = box.split(",").map(Number);
  const isValid = isOnEarth({ lat: south, lon: west }) && isOnEarth({ lat: north, lon: east });
  return isValid ? [west, south, east, north] : null;
}

const boxOf = (map) =>
  wrapped(map.getBounds().toArray().flat())
    .map((degrees) => degrees.toFixed(4))
    .join();

/** Resolves with what changes the map, or null where there can be none. A box is "w,s,e,n". */
export async function sentimentMap(data, box, { setStart, setBox }) {
  const map = await createMap(data, {
    bounds: unwrapped(corners(box) ?? data.bounds),
    cooperativeGestures: matchMedia("(pointer: coarse)").matches,
  });
  if (!map) return null;
  const showCells = overlay(map, "cells", cellLayers);
  const tip = new Popup({ closeButton: false, closeOnClick: false, className: "tip", offset: 10 });
  map.on("mousemove", "cells 0", ({ lngLat, features: [{ properties: cell }] }) => {
    const text = `${counted(cell.places, "place")}: ${cell.positive} positive, ${cell.negative} negative`;
    tip.setLngLat(lngLat).setText(text);
    if (!tip.isOpen()) tip.addTo(map);
  });
  map.on("mouseleave", "cells 0", () => tip.remove());
  map.on("click", ({ lngLat }) => setStart({ lat: lngLat.lat, lon: lngLat.wrap().lng }));

  let shown = box;
  map.on("moveend", ({ originalEvent }) => {
    if (!originalEvent) return;
    shown = boxOf(map);
    setBox(shown);
  });
  function showBox(next) {
    if (next !== shown) map.fitBounds(unwrapped(corners(next) ?? data.bounds), { animate: false });
    shown = next;
  }
  return { showCells, showBox, moveStart: draggablePin(map, startPin(), setStart) };
}
