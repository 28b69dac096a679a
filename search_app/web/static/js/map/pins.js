// The results' numbered pins, and their names where there is room.

import { Marker } from "../../vendor/maplibre-gl.mjs";
import { scene, updateScene } from "../search/scene.js";
import { isPhone } from "../search/sheet.js";
import { update } from "../search/state.js";
import { origin } from "../search/understood.js";
import { h, icon } from "../shared/dom.js";
import { fullName } from "../shared/format.js";
import { isOnEarth, lngLat, overlay } from "./base.js";

const NAMED_ON_A_PHONE = 3;
const STEM_PX = 20;
const HEAD_PX = 22;
const LEANS = [0, 35, -35, 72, -72, 144, -144];

// Where a name may stand, as an anchor and an offset in ems.
const ON_THE_RIGHT = ["left", [1.4, -1.5]];
const ON_THE_LEFT = ["right", [-1.4, -1.5]];
const BELOW = ["top", [0, 0.3]];
const NAME_PX = 145;
const MOST_LETTERS = 32;

function shortName({ name, sample }) {
  const letters = [...new Intl.Segmenter().segment(name)].map(({ segment }) => segment);
  const cut = `${letters
    .slice(0, MOST_LETTERS - 1)
    .join("")
    .trim()}…`;
  return fullName({ name: letters.length > MOST_LETTERS ? cut : name, sample });
}

function nameLayers({ dark, font }) {
  const text = { ...(font && { "text-font": font }), "text-size": 12.5 };
  return [
    {
      type: "symbol",
      layout: {
        ...text,
        "text-field": ["get", "name"],
        "text-variable-anchor-offset": [
          "match",
          ["get", "edge"],
          "right",
          ["literal", ON_THE_LEFT],
          "left",
          ["literal", ON_THE_RIGHT],
          ["literal", [...ON_THE_RIGHT, ...ON_THE_LEFT, ...BELOW]],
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
        "text-size": HEAD_PX,
        "text-field": "W",
        "text-offset": ["get", "head"],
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

const headOffset = (degrees) => [
  STEM_PX * Math.sin((degrees * Math.PI) / 180),
  -STEM_PX * Math.cos((degrees * Math.PI) / 180),
];

/** How far each pin must lean about its tip, so that its head hides behind nothing. */
function leans(map, positions) {
  const heads = isOnEarth(origin()) ? [map.project(lngLat(origin()))] : [];
  return positions.map((position) => {
    const tip = map.project(position);
    const headAt = (degrees) => {
      const [x, y] = headOffset(degrees);
      return tip.add({ x, y });
    };
    const isFree = (degrees) => heads.every((head) => head.dist(headAt(degrees)) > HEAD_PX);
    const lean = LEANS.find(isFree) ?? 0;
    heads.push(headAt(lean));
    return lean;
  });
}

/** The side on which the map ends too soon for a name. */
function edgeNear(map, position) {
  const { x } = map.project(position);
  if (x < NAME_PX) return "left";
  return x > map.getContainer().clientWidth - NAME_PX ? "right" : "";
}

/** Returns a function to call with each change to the scene. */
export function resultPins(map) {
  const setNames = overlay(map, "names", nameLayers);
  let pins = [];

  function arrange() {
    const { chosen } = scene;
    const most = isPhone.matches ? NAMED_ON_A_PHONE : pins.length;
    const angles = leans(
      map,
      pins.map(({ marker }) => marker.getLngLat()),
    );
    const labels = pins.map(({ feature, rank, marker }, index) => {
      marker.getElement().style.setProperty("--lean", `${angles[index]}deg`);
      const isNamed = !angles[index] && (chosen ? feature.id === chosen.id : rank <= most);
      const name = isNamed ? shortName(feature.properties) : "";
      const head = headOffset(angles[index]).map((px) => px / HEAD_PX);
      const edge = edgeNear(map, marker.getLngLat());
      return { ...feature, properties: { name, rank, head, edge } };
    });
    const start = isOnEarth(origin()) && {
      type: "Feature",
      geometry: { type: "Point", coordinates: lngLat(origin()) },
      properties: { name: "", rank: 0, head: [0, 0], edge: "" },
    };
    setNames([...labels, start]);
  }

  function place() {
    const { places, chosen } = scene;
    const ranked = places.map((feature, index) => ({ feature, rank: index + 1 }));
    if (chosen && !places.some(({ id }) => id === chosen.id))
      ranked.push({ feature: chosen, rank: 0 });
    for (const { marker } of pins) marker.remove();
    pins = ranked.map(({ feature, rank }) => {
      const marker = new Marker({ element: pin(feature, rank), anchor: "bottom" });
      return { feature, rank, marker: marker.setLngLat(feature.geometry.coordinates).addTo(map) };
    });
    // The open place's pin has first claim to stand upright.
    pins.sort((a, b) => (b.feature.id === chosen?.id) - (a.feature.id === chosen?.id));
    arrange();
  }

  map.on("zoomend", arrange);
  return (changes) => {
    if ("places" in changes || "chosen" in changes) place();
    for (const {
      feature: { id },
      marker,
    } of pins) {
      const { classList } = marker.getElement();
      classList.toggle("raised", id === scene.pointedAt || id === scene.chosen?.id);
      classList.toggle("faded", Boolean(scene.chosen) && id !== scene.chosen.id);
    }
  };
}
