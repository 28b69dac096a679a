// The results' numbered pins, and their names where there is room.

import { Marker } from "../../vendor/maplibre-gl.mjs";
import { scene, updateScene } from "../search/scene.js";
import { update } from "../search/state.js";
import { h, icon } from "../shared/dom.js";
import { overlay } from "./base.js";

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

/** Returns a function to call with each change to the scene. */
export function resultPins(map) {
  const setNames = overlay(map, "names", nameLayers);
  let markers = new Map();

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
    const named = ranked.filter(([{ id }]) => !chosen || id === chosen.id);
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
