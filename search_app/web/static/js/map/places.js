// Every place as a badge on the map, which opens it.

import { scene, watchScene } from "../search/scene.js";
import { coveredPx } from "../search/sheet.js";
import { isLanding, ownView, update, viewing } from "../search/state.js";
import { lang, root } from "../shared/api.js";
import { t } from "../shared/words.js";
import { addSource } from "./base.js";
import { badge, drawBadgesOnDemand, groupColor } from "./place-icons.js";

const SOURCE = "places";
const LAYER = `${SOURCE} 0`;
const ZOOMS = { minzoom: 10, maxzoom: 19 };
const MOST_LETTERS = 32;
const REACH_PX = 6;
const CLEAR_OF_SHEET_PX = 60;

const name = ["coalesce", ["get", "name"], ""];
const label = [
  "concat",
  [
    "case",
    [">", ["length", name], MOST_LETTERS],
    ["concat", ["slice", name, 0, MOST_LETTERS - 1], "…"],
    name,
  ],
  ["case", ["has", "sample"], t("{name} (sample)", { name: "" }), ""],
];

/** A place with a pin needs no badge. */
function unpinned() {
  const ids = [...scene.places, scene.chosen].flatMap((each) => each?.id ?? []);
  return ["!", ["in", ["get", "id"], ["literal", ids]]];
}

/** The other places step back once something was asked for. */
function opacities() {
  const isQuiet = !isLanding() && scene.places.length > 0;
  return { "icon-opacity": isQuiet ? 0.55 : 1, "text-opacity": isQuiet ? 0.8 : 1 };
}

function layers({ dark, font }) {
  const ink = dark ? "#181d22" : "#ffffff";
  const layout = {
    "icon-image": badge(dark, ink),
    // Room is left for the names of streets, until the map is so close that they have plenty.
    "icon-padding": ["step", ["zoom"], 16, 17, 10, 18, 2],
    "symbol-sort-key": ["-", ["get", "weight"]],
    ...(font && { "text-font": font }),
    "text-field": label,
    "text-size": 11,
    "text-anchor": "top",
    "text-offset": [0, 1.1],
    "text-max-width": 8,
    "text-padding": 4,
    "text-optional": true,
  };
  const paint = {
    ...opacities(),
    "text-color": groupColor(dark),
    "text-halo-color": ink,
    "text-halo-width": 1.3,
  };
  return [{ type: "symbol", "source-layer": "places", filter: unpinned(), layout, paint }];
}

/** The id of the place whose badge or name is at the point. */
export function placeAt(map, { x, y }) {
  if (!map.getLayer(LAYER)) return undefined;
  const within = (px) => {
    const box = [-px, px].map((step) => [x + step, y + step]);
    return map.queryRenderedFeatures(box, { layers: [LAYER] })[0];
  };
  return (within(1) ?? within(REACH_PX))?.properties.id;
}

/** A visitor who has moved the map is looking around, so it stays where it is. */
export function openFromMap(map, id, { point, originalEvent }) {
  const view = ownView();
  update({ place: id, route: "", ...(view && viewing(view)) });
  const hiddenPx = point.y + CLEAR_OF_SHEET_PX + coveredPx() - map.getContainer().clientHeight;
  if (view && hiddenPx > 0) map.panBy([0, hiddenPx], {}, { originalEvent });
}

export function showPlaces(map) {
  const tiles = [`${root}tiles/places/{z}/{x}/{y}.mvt?lang=${lang}`];
  drawBadgesOnDemand(map);
  addSource(map, SOURCE, { type: "vector", tiles, ...ZOOMS }, layers);
  map.on("mousemove", ({ point }) => {
    map.getCanvas().style.cursor = !map.isMoving() && placeAt(map, point) ? "pointer" : "";
  });
  watchScene((changes) => {
    if (!map.getLayer(LAYER)) return;
    if (changes.gone) map.refreshTiles(SOURCE);
    if (!("places" in changes || "chosen" in changes)) return;
    map.setFilter(LAYER, unpinned());
    for (const each of Object.entries(opacities())) map.setPaintProperty(LAYER, ...each);
  });
}
