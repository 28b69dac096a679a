// The analysts' map: cells coloured by their places' mean sentiment, and the start of the query.

import { Popup } from "../../vendor/maplibre-gl.mjs";
import { counted } from "../shared/format.js";
import { unwrapped, wrapped } from "../shared/longitude.js";
import { createMap, draggablePin, isOnEarth, overlay, startPin } from "./base.js";

// Orange to teal, which colour-blind eyes tell apart. The legend in analysts.css has the same.
const ramp = (dark) => [-0.5, "#d9622b", 0, dark ? "#6b6f6c" : "#d8d2bd", 0.5, "#0f9488"];
// One place says little, so a cell grows more solid with its places.
const OPACITY_BY_PLACES = [1, 0.3, 3, 0.55, 10, 0.85];

const cellLayers = ({ dark }) => [
  {
    type: "fill",
    paint: {
      "fill-color": ["interpolate", ["linear"], ["get", "mean_score"], ...ramp(dark)],
      "fill-opacity": ["interpolate", ["linear"], ["get", "places"], ...OPACITY_BY_PLACES],
    },
  },
  {
    type: "line",
    filter: ["get", "chosen"],
    paint: { "line-color": dark ? "#e8eeec" : "#17211e", "line-width": 2 },
  },
];

function corners(box) {
  const [west, south, east, north] = box.split(",").map(Number);
  const isValid = isOnEarth({ lat: south, lon: west }) && isOnEarth({ lat: north, lon: east });
  return isValid ? [west, south, east, north] : null;
}

const boxOf = (map) =>
  wrapped(map.getBounds().toArray().flat())
    .map((degrees) => degrees.toFixed(6))
    .join();

/**
 * Resolves with what changes the map, or null where there can be none. A box is "w,s,e,n".
 *
 * `onView` hears of each box that comes into view, and `onMove` of those that the user chose.
 */
export async function sentimentMap(data, box, { onCell, onStart, onView, onMove }) {
  const map = await createMap(data, {
    bounds: unwrapped(corners(box) ?? data.bounds),
    cooperativeGestures: matchMedia("(pointer: coarse)").matches,
  });
  if (!map) return null;
  const setCells = overlay(map, "cells", cellLayers);
  const tip = new Popup({ closeButton: false, closeOnClick: false, className: "tip", offset: 10 });
  map.on("mousemove", "cells 0", ({ lngLat, features: [{ properties: cell }] }) => {
    const counts = `${cell.positive} positive, ${cell.negative} negative`;
    tip.setLngLat(lngLat).setText(`${cell.name}. ${counted(cell.places, "place")}: ${counts}`);
    map.getCanvas().style.cursor = "pointer";
    if (!tip.isOpen()) tip.addTo(map);
  });
  map.on("mouseleave", "cells 0", () => {
    tip.remove();
    map.getCanvas().style.cursor = "";
  });
  map.on("click", "cells 0", ({ features: [{ properties: cell }] }) => onCell(cell));

  // A slow turn of the wheel ends with no event of the user's, so every move counts as theirs
  // unless it is a framing or a change of size.
  let framed = box;
  let isUsersMove = true;
  map.on("resize", () => {
    isUsersMove = false;
  });
  map.on("moveend", () => {
    onView(boxOf(map));
    if (isUsersMove) {
      framed = boxOf(map);
      onMove(framed);
    }
    isUsersMove = true;
  });
  onView(boxOf(map));

  function showBox(next) {
    if (next === framed) return;
    [framed, isUsersMove] = [next, false];
    map.fitBounds(unwrapped(corners(next) ?? data.bounds), { animate: false });
  }
  const marked = (feature, chosen) => ({
    ...feature,
    properties: { ...feature.properties, chosen: feature.properties.cell === chosen },
  });
  const showCells = (cells, chosen) => setCells(cells.map((each) => marked(each, chosen)));
  return { showCells, showBox, moveStart: draggablePin(map, startPin(), onStart) };
}
