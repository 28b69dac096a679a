// The analysts' map: cells coloured by their places' mean sentiment, and the start of the query.

import { Popup } from "../../vendor/maplibre-gl.mjs";
import { counted } from "../shared/format.js";
import { boundsOf, createMap, draggablePin, overlay, startPin } from "./base.js";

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

/** Resolves with `{ showCells, moveStart }`, or null where there can be no map. */
export async function sentimentMap(data, setStart) {
  const map = await createMap(data, {
    bounds: data.bounds,
    cooperativeGestures: matchMedia("(pointer: coarse)").matches,
  });
  if (!map) return null;
  const setCells = overlay(map, "cells", cellLayers);
  const tip = new Popup({ closeButton: false, closeOnClick: false, className: "tip", offset: 10 });
  map.on("mousemove", "cells 0", ({ lngLat, features: [{ properties: cell }] }) => {
    const text = `${counted(cell.places, "place")}: ${cell.positive} positive, ${cell.negative} negative`;
    tip.setLngLat(lngLat).setText(text);
    if (!tip.isOpen()) tip.addTo(map);
  });
  map.on("mouseleave", "cells 0", () => tip.remove());
  map.on("click", ({ lngLat }) => setStart({ lat: lngLat.lat, lon: lngLat.wrap().lng }));

  let isFramed = false;
  function showCells(cells) {
    setCells(cells);
    if (isFramed || !cells.length) return;
    isFramed = true;
    const bounds = boundsOf(cells.map(({ geometry }) => geometry.coordinates));
    map.fitBounds(bounds, { padding: 30, maxZoom: 15.5, animate: false });
  }
  return { showCells, moveStart: draggablePin(map, startPin(), setStart) };
}
