// Lines on the map: each result's route, the open place's routes, and the area within reach.

import { chosenRoute } from "../place/directions.js";
import { scene } from "../search/scene.js";
import { destination } from "../search/state.js";
import { origin } from "../search/understood.js";
import { longitudeNear } from "../shared/longitude.js";
import { lngLat, overlay } from "./base.js";

const blue = (dark) => (dark ? "#6aa9ff" : "#2468e5");

function routeLayers({ dark }) {
  const line = (roles, color, width, paint) => ({
    type: "line",
    filter: ["in", ["get", "role"], ["literal", roles]],
    layout: { "line-join": "round", "line-cap": "round" },
    paint: { "line-color": color, "line-width": width, ...paint },
  });
  const edge = dark ? "#10151a" : "#ffffff";
  const pale = dark ? "#476d9f" : "#93b6f3";
  return [
    line(["result"], pale, 3),
    line(["alternative", "onward"], edge, 8),
    line(["alternative"], dark ? "#66788c" : "#a3b3c9", 5),
    line(["onward"], pale, 5),
    line(["chosen"], edge, 9.5),
    line(["chosen"], blue(dark), 5.5),
    line(["straight"], blue(dark), 3.5, { "line-dasharray": [0.01, 2] }),
    {
      type: "circle",
      filter: ["==", ["get", "role"], "step"],
      paint: {
        "circle-radius": 6,
        "circle-color": edge,
        "circle-stroke-width": 3,
        "circle-stroke-color": blue(dark),
      },
    },
  ];
}

const reachLayers = ({ dark }) => [
  {
    type: "fill",
    filter: ["==", ["get", "role"], "area"],
    paint: { "fill-color": blue(dark), "fill-opacity": 0.1 },
  },
  {
    type: "line",
    filter: ["==", ["get", "role"], "edge"],
    layout: { "line-join": "round" },
    paint: { "line-color": blue(dark), "line-width": 1.5, "line-opacity": 0.6 },
  },
];

const drawn = (role, geometry, index) =>
  geometry && { type: "Feature", geometry, properties: { role, index } };

function straight(from, [lon, lat]) {
  const coordinates = [from, [longitudeNear(lon, from[0]), lat]];
  return drawn("straight", { type: "LineString", coordinates });
}

/** Only the outer edge gets a line: one around every field and lake within would be a tangle. */
function reachArea(geometry) {
  const polygons = geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
  const edges = { type: "MultiLineString", coordinates: polygons.map(([outer]) => outer) };
  return [drawn("area", geometry), drawn("edge", edges)];
}

/** A route, dotted on to the pins at its ends, which seldom stand on the street itself. */
function inFull(geometry, place) {
  const ends = [lngLat(origin()), place.geometry.coordinates];
  if (!geometry) return [straight(...ends)];
  const { coordinates } = geometry;
  return [
    drawn("chosen", geometry),
    straight(ends[0], coordinates[0]),
    place.properties.detour_m == null && straight(coordinates.at(-1), ends[1]),
  ];
}

/** A plan's legs in order. With no streets, they are straight lines from stop to stop. */
export function planLegs({ features, last_leg: last }) {
  const ends = [origin(), destination() ?? origin()].map(lngLat);
  const points = [ends[0], ...features.map(({ geometry }) => geometry.coordinates), ends[1]];
  const legs = features.length ? [...features.map(({ properties }) => properties.leg), last] : [];
  return legs.map(
    ({ route }, at) => drawn("chosen", route) ?? straight(points[at], points[at + 1]),
  );
}

function lines() {
  const { places, chosen, routes, pointedAt, step } = scene;
  if (!chosen && scene.plan) return planLegs(scene.plan);
  if (!chosen) {
    const pointed = places.find(({ id }) => id === pointedAt);
    const all = places.map(({ properties }) => drawn("result", properties.route));
    return pointed ? [...all, ...inFull(pointed.properties.route, pointed)] : all;
  }
  if (!routes) return [];
  const route = chosenRoute();
  if (route.properties.distance_kind === "straight_line") {
    return [route, routes.onward].map((leg) => drawn("straight", leg?.geometry));
  }
  return [
    ...routes.options.map(({ geometry }, index) => drawn("alternative", geometry, index)),
    drawn("onward", routes.onward?.geometry),
    ...inFull(route.geometry, chosen),
    drawn("step", step && { type: "Point", coordinates: step }),
  ];
}

/** Returns a function that redraws them from the scene. */
export function routeLines(map) {
  const setOutline = overlay(map, "reach", reachLayers);
  const setLines = overlay(map, "routes", routeLayers);
  return (changes) => {
    if ("outline" in changes) setOutline(scene.outline ? reachArea(scene.outline.geometry) : []);
    setLines(lines());
  };
}

/** The index of the alternative route at a point on the screen, if one passes there. */
export function alternativeAt(map, { x, y }) {
  const near = map.queryRenderedFeatures([
    [x - 8, y - 8],
    [x + 8, y + 8],
  ]);
  const indices = near.flatMap(({ source, properties }) =>
    source === "routes" && properties.role === "alternative" ? properties.index : [],
  );
  return indices.find((index) => scene.routes?.options[index] !== chosenRoute());
}
