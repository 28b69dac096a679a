// The results' numbered pins, and their names where there is room.

import { Marker } from "../../vendor/maplibre-gl.mjs";
import { scene, updateScene } from "../search/scene.js";
import { isPhone } from "../search/sheet.js";
import { start, update } from "../search/state.js";
import { h, icon } from "../shared/dom.js";
import { isOnEarth, lngLat, overlay } from "./base.js";

const NAMED_ON_A_PHONE = 3;
const STEM_PX = 20;
const HEAD_PX = 22;
const LEANS = [0, 35, -35, 72, -72, 144, -144];

const fullName = ({ name, sample }) => (sample ? `${name} (sample)` : name);

function nameLayers({ dark, font }) {
  const text = { ...(font && { "text-font": font }), "text-size": 12.5 };
  return [
    {
      type: "symbol",
      layout: {
        ...text,
        "text-field": ["get", "name"],
        "text-variable-anchor-offset": [
          "left",
          [1.4, -1.5],
          "right",
          [-1.4, -1.5],
          "top",
          [0, 0.3],
        ],
        "text-justify": "auto",
        "text-max-width": 9,
        "symbol-sort-key": ["get", "rank"],
      },
      paint: {
        "text-color": dark ? "#c6f2e3" : "#0a4f40",
        "text-halo-color": dark ? "#14191d" : "#ffffff",
        "text-halo-width": 1.8,
      },
    },
    // Pins are elements, which the labels know nothing of. This unseen text keeps their room free.
    {
      type: "symbol",
      layout: {
        ...text,
        "text-size": 22,
        "text-field": "O",
        "text-offset": [0, -0.9],
        "text-allow-overlap": true,
      },
      paint: { "text-opacity": 0 },
    },
  ];
}

function pin({ id, properties }, rank) {
  const open = (event) => {
    event.stopPropagation();
    update({ place: id, route: "" });
  };
  return h(
    "button.pin",
    {
      type: "button",
      // The list is the keyboard's way to each place.
      tabindex: -1,
      title: fullName(properties),
      "aria-label": rank ? `${rank}. ${fullName(properties)}` : fullName(properties),
      style: { zIndex: 101 - rank },
      onclick: open,
      onmouseenter: () => updateScene({ pointedAt: id }),
      onmouseleave: () => updateScene({ pointedAt: null }),
    },
    h("span.drop", h("span", rank || icon("star"))),
  );
}

/** Leans a pin about its tip where its head would hide behind a better result's. */
function fanOut(map, markers) {
  const heads = isOnEarth(start()) ? [map.project(lngLat(start()))] : [];
  for (const marker of markers) {
    const tip = map.project(marker.getLngLat());
    const headAt = (degrees) => ({
      x: tip.x + STEM_PX * Math.sin((degrees * Math.PI) / 180),
      y: tip.y - STEM_PX * Math.cos((degrees * Math.PI) / 180),
    });
    const isFree = ({ x, y }) =>
      heads.every((head) => Math.hypot(head.x - x, head.y - y) > HEAD_PX);
    const lean = LEANS.find((degrees) => isFree(headAt(degrees))) ?? 0;
    heads.push(headAt(lean));
    marker.getElement().style.setProperty("--lean", `${lean}deg`);
  }
}

/** Returns a function to call with each change to the scene. */
export function resultPins(map) {
  const setNames = overlay(map, "names", nameLayers);
  let markers = new Map();
  map.on("zoomend", () => fanOut(map, markers.values()));

  function place() {
    const { places, chosen } = scene;
    const ranked = places.map((feature, index) => [feature, index + 1]);
    if (chosen && !places.some(({ id }) => id === chosen.id)) ranked.push([chosen, 0]);
    for (const marker of markers.values()) marker.remove();
    markers = new Map(
      ranked.map(([feature, rank]) => {
        const marker = new Marker({ element: pin(feature, rank), anchor: "bottom" });
        return [feature.id, marker.setLngLat(feature.geometry.coordinates).addTo(map)];
      }),
    );
    fanOut(map, markers.values());
    const most = isPhone.matches ? NAMED_ON_A_PHONE : ranked.length;
    const named = ranked.filter(([{ id }, rank]) => (chosen ? id === chosen.id : rank <= most));
    setNames(
      named.map(([feature, rank]) => ({
        ...feature,
        properties: { name: fullName(feature.properties), rank },
      })),
    );
  }

  return (changes) => {
    if ("places" in changes || "chosen" in changes) place();
    for (const [id, marker] of markers) {
      const { classList } = marker.getElement();
      classList.toggle("raised", id === scene.pointedAt || id === scene.chosen?.id);
      classList.toggle("faded", Boolean(scene.chosen) && id !== scene.chosen.id);
    }
  };
}
