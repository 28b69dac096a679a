// The way to the open place: its routes to choose from, their steps, and the way onward.

import { wayLength } from "../search/facts.js";
import { scene, updateScene, watchScene } from "../search/scene.js";
import { destination, isForYou, state, update, watch } from "../search/state.js";
import { toastTrouble, trouble } from "../search/troubles.js";
import { origin, travelMode } from "../search/understood.js";
import { apiUrl, download, get } from "../shared/api.js";
import { byId, fill, h, icon } from "../shared/dom.js";
import { distance, duration, NOTABLE_GAP_M } from "../shared/format.js";
import { latest } from "../shared/latest.js";
import { note, skeleton } from "../shared/widgets.js";
import { t } from "../shared/words.js";

const ALTERNATIVES = 2;
const LEAST_VIA_SHARE = 0.1; // a street that a route hardly uses does not describe it
const MANEUVER_ICONS = [
  [/depart/, "circle-dot"],
  [/arrive/, "flag"],
  [/u.?turn/, "undo-2"],
  [/roundabout/, "rotate-ccw"],
  [/slight.left/, "arrow-up-left"],
  [/slight.right/, "arrow-up-right"],
  [/left/, "corner-up-left"],
  [/right/, "corner-up-right"],
  [/(?:)/, "arrow-up"],
];

const container = byId("directions");
let asked;

export const chosenRoute = () =>
  scene.routes?.options[Number(state.route)] ?? scene.routes?.options[0];

function question() {
  if (scene.chosen?.id !== state.place) return null;
  const mode = travelMode();
  const end = !isForYou() && destination();
  const there = { from_lat: origin().lat, from_lon: origin().lon, to_place: state.place, mode };
  if (!end) return { there, onward: null };
  // Knowing the whole trip, the server makes both legs meet at one door.
  const trip = { ...there, then_lat: end.lat, then_lon: end.lon };
  return { there: trip, onward: { ...trip, onward: true } };
}

async function load({ there, onward }, signal) {
  const [first, second] = await Promise.all([
    get("route", { ...there, alternatives: ALTERNATIVES }, signal),
    onward && get("route", onward, signal),
  ]);
  return { options: first.features, onward: second ? second.features[0] : null };
}

function step({ instruction, maneuver, distance_m, location }) {
  const [, picture] = MANEUVER_ICONS.find(([pattern]) => pattern.test(maneuver));
  return h(
    "li",
    h(
      "button",
      { type: "button", onclick: () => updateScene({ step: location }) },
      icon(picture),
      h("span", instruction),
      distance_m >= 1 && h("small", distance(distance_m)),
    ),
  );
}

function steps(title, { properties: route }, parameters, open) {
  const href = apiUrl("route", { ...parameters, format: "gpx" });
  // Left to the browser, a download that fails would say nothing.
  const onclick = (event) => {
    event.preventDefault();
    download("route.gpx", href).catch(toastTrouble);
  };
  return h(
    "div.leg",
    h(
      "details",
      { open: open ? "" : null },
      h("summary", icon("chevron-down"), title),
      h("ol.steps", route.steps.map(step)),
    ),
    h("a.text-button", { href, download: "route.gpx", onclick }, icon("download"), "GPX"),
  );
}

/** Pairs of a street and how far a route runs on it, the longest first. */
function streetsOf({ properties }) {
  const metres = new Map();
  for (const { street, distance_m } of properties.steps) {
    if (street) metres.set(street, (metres.get(street) ?? 0) + distance_m);
  }
  return [...metres].sort((a, b) => b[1] - a[1]);
}

/** For each route, the street it uses most, of those that no earlier route is named for. */
function vias(routes) {
  const named = [];
  for (const route of routes) {
    const least = route.properties.distance_m * LEAST_VIA_SHARE;
    const own = streetsOf(route).find(([street, m]) => m > least && !named.includes(street));
    named.push(own?.[0]);
  }
  return named;
}

function option(route, index, options) {
  const { duration_s, distance_m, distance_kind } = route.properties;
  const street = vias(options)[index];
  const way = street ? t("via {street}", { street }) : index > 0 && t("another way");
  const isStraight = distance_kind === "straight_line";
  return h(
    "button.route-option",
    {
      type: "button",
      "data-key": `route ${index}`,
      "aria-pressed": route === chosenRoute(),
      onclick: () => update({ route: index }, { replace: true }),
    },
    h("b", isStraight && "~", duration(duration_s)),
    h("span", wayLength(distance_m, distance_kind)),
    way && h("small.clipped", { title: way }, way),
  );
}

function draw() {
  const { options, onward } = scene.routes;
  const route = chosenRoute();
  const { distance_kind, start_gap_m, end_gap_m, steps: turns } = route.properties;
  const wasOpen = container.querySelector("details")?.open;
  const onwardTitle = () =>
    t("Then on to your destination, {time}", { time: duration(onward.properties.duration_s) });
  const there = { ...asked.there, alternatives: ALTERNATIVES, only: options.indexOf(route) };
  fill(container, [
    h("div.route-options", { role: "group", "aria-label": t("Routes") }, options.map(option)),
    distance_kind === "straight_line"
      ? note(t("This map has no streets, so the real way will be longer."))
      : [
          start_gap_m > NOTABLE_GAP_M &&
            note(t("The route begins {gap} from your start.", { gap: distance(start_gap_m) })),
          end_gap_m > NOTABLE_GAP_M &&
            note(t("The route ends {gap} from the place.", { gap: distance(end_gap_m) })),
          steps(t("{count} steps", { count: turns.length }), route, there, wasOpen),
          onward && steps(onwardTitle(), onward, asked.onward),
        ],
  ]);
}

export function setUpDirections() {
  const ask = latest(load, (outcome) => {
    asked = outcome.question;
    updateScene({ routes: outcome.answer ?? null, step: null });
    if (outcome.answer) draw();
    else fill(container, outcome.error ? trouble(outcome) : skeleton(1));
  });
  watchScene((changes) => ("chosen" in changes || changes.trip) && ask(question()));
  let drawn;
  watch(({ route }) => {
    ask(question());
    if (route === drawn) return;
    drawn = route;
    updateScene({ step: null });
    if (scene.routes) draw();
  });
}
