// A map with its base layers and controls, and a way to draw over it that outlives a theme change.

import * as maplibre from "../../vendor/maplibre-gl.mjs";
import { root } from "../shared/api.js";
import { byId, fill, h } from "../shared/dom.js";
import { isMetric } from "../shared/format.js";
import { longitudeNear } from "../shared/longitude.js";
import { onThemeChange, theme } from "../shared/theme.js";
import { notice } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { baseStyle } from "./style.js";

const OSM_CREDIT = h(
  "a",
  { href: "https://www.openstreetmap.org/copyright", target: "_blank", rel: "noopener" },
  t("© OpenStreetMap contributors"),
).outerHTML;
const hostedStyle = document.documentElement.dataset.mapStyle;

export const lngLat = ({ lat, lon }) => [Number(lon), Number(lat)];

export const isOnEarth = (position) => {
  const [lon, lat] = lngLat(position);
  return Math.abs(lon) <= 180 && Math.abs(lat) <= 90;
};

function loadStylesheet() {
  const href = new URL("../../vendor/maplibre-gl.css", import.meta.url);
  return new Promise((done) => {
    // Before the page's own sheets, which restyle the controls.
    document.head.prepend(h("link", { rel: "stylesheet", href, onload: done, onerror: done }));
  });
}

/** Resolves with null, and says why, in a browser that cannot draw the map. */
export async function createMap(data, options) {
  const container = byId("map");
  // Labels are drawn once, in whatever typeface has loaded by then.
  await Promise.allSettled([loadStylesheet(), document.fonts.load("12px Inter", "aā")]);
  // The scripts' address changes with each release, and so may the way tiles are cut.
  const release = import.meta.url.split("/").at(-4);
  const tiles = `${root}tiles/${data.generation}/{z}/{x}/{y}.mvt?v=${release}`;
  let map;
  try {
    map = new maplibre.Map({
      container,
      style: hostedStyle || baseStyle(theme(), tiles),
      center: lngLat(data.centre),
      zoom: 14,
      maxZoom: 19,
      maxPitch: 0,
      dragRotate: false,
      attributionControl: { compact: false, customAttribution: data.has_streets ? OSM_CREDIT : [] },
      locale: {
        "Map.Title": t("Map view: arrow keys pan, plus and minus zoom"),
        "NavigationControl.ZoomIn": t("Zoom in"),
        "NavigationControl.ZoomOut": t("Zoom out"),
        "AttributionControl.ToggleAttribution": t("Show the map’s sources"),
      },
      ...options,
    });
  } catch {
    const text = t(
      "The map needs WebGL, which this browser has turned off. The rest works without it.",
    );
    fill(container, notice("map-pin", t("No map here"), text));
    return null;
  }
  map.touchZoomRotate.disableRotation();
  map.keyboard.disableRotation();
  map.addControl(new maplibre.NavigationControl({ showCompass: false }), "bottom-right");
  map.addControl(
    new maplibre.ScaleControl({ unit: isMetric ? "metric" : "imperial" }),
    "bottom-left",
  );
  map.on("render", () => container.setAttribute("aria-busy", true));
  map.on("idle", () => container.setAttribute("aria-busy", false));
  // The library never asks again for a tile that failed. Each must be named, since a refresh of
  // their whole source leaves them loading for ever.
  const failed = [];
  map.on("error", ({ sourceId, tile, error }) =>
    tile ? failed.push([sourceId, tile.tileID.canonical]) : console.error(error),
  );
  addEventListener("online", () => {
    for (const [sourceId, tileId] of failed.splice(0)) map.refreshTiles(sourceId, [tileId]);
  });
  onThemeChange(() => hostedStyle || map.setStyle(baseStyle(theme(), tiles), { diff: false }));
  return map;
}

/** `layers({ dark, font })` gives the source's layers. All but text go under the base map's labels. */
export function addSource(map, id, source, layers) {
  map.on("style.load", () => {
    const label = map.getStyle().layers.find((layer) => layer.layout?.["text-font"]);
    const look = { dark: !hostedStyle && theme() === "dark", font: label?.layout["text-font"] };
    map.addSource(id, source);
    for (const [index, layer] of layers(look).entries()) {
      const under = layer.type === "symbol" ? undefined : label?.id;
      map.addLayer({ id: `${id} ${index}`, source: id, ...layer }, under);
    }
  });
}

/** Adds a GeoJSON source with its layers, and returns a function that sets its features. */
export function overlay(map, id, layers) {
  const data = { type: "FeatureCollection", features: [] };
  addSource(map, id, { type: "geojson", data }, layers);
  return (features) => {
    data.features = features.filter(Boolean);
    map.getSource(id)?.setData(data);
  };
}

/** A marker that can be dragged. Returns a function that moves it, or hides it when given null. */
export function draggablePin(map, element, onDrop, anchor = "center") {
  const marker = new maplibre.Marker({ element, anchor, draggable: true });
  marker.on("dragend", () => {
    const { lat, lng } = marker.getLngLat().wrap();
    onDrop({ lat, lon: lng });
  });
  element.addEventListener("click", (event) => event.stopPropagation());
  return (position) => {
    if (!position || !isOnEarth(position)) marker.remove();
    else if (element.isConnected) marker.setLngLat(lngLat(position));
    else marker.setLngLat(lngLat(position)).addTo(map);
  };
}

export const startPin = () =>
  h("div.start-pin", { role: "img", "aria-label": t("Start"), title: t("Start: drag to move") });

/** The box around any nesting of GeoJSON coordinates, or null around none. */
export function boundsOf(coordinates) {
  const numbers = coordinates.flat(Number.POSITIVE_INFINITY);
  const bounds = new maplibre.LngLatBounds();
  for (let at = 0; at < numbers.length; at += 2) {
    bounds.extend([longitudeNear(numbers[at], numbers[0]), numbers[at + 1]]);
  }
  return numbers.length ? bounds : null;
}
