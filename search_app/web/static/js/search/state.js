// What the visitor is looking at, and the requests that follow from it.

import { addressState } from "../shared/address-bar.js";

export const PAGE_SIZE = 10;
export const MOST_RESULTS = 100;

const unset = (names) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));
export const NO_FILTERS = unset(
  "sort category feature min_rating max_price open_at sentiment wheelchair",
);
export const NO_LIMITS = { ...NO_FILTERS, ...unset("open_now max_minutes radius_m bbox") };
export const NO_START = { ...unset("lat lon from bbox"), located: null };
export const NO_DESTINATION = unset("to_lat to_lon to");
const ANY_TRIP = unset("trip_type group duration season");
export const NO_PLAN = unset("start minutes wishes must refuse stops");
const NO_VIEW = { map: "", privateMap: null };

const address = addressState(
  {
    ...unset("q lat lon from view ranker lang"),
    ...NO_DESTINATION,
    ...NO_LIMITS,
    ...ANY_TRIP,
    ...NO_PLAN,
    ...unset("place route map"),
    mode: "walk",
    limit: String(PAGE_SIZE),
  },
  ["located", "privateMap"],
);
export const { state, watch } = address;

/** Opening a place lets the map frame it, wherever the visitor had moved to. */
const framed = (changes = {}) => (changes.place ? { ...NO_VIEW, ...changes } : changes);
export const link = (changes) => address.link(framed(changes));
export const update = (changes, options) => address.update(framed(changes), options);

/** Where the visitor moved the map to, as "zoom/lat/lon". */
export const ownView = () => state.map || state.privateMap || "";

/** A view around the browser's position would give it away, so that stays out of the address. */
export const viewing = (view, isPrivate = state.located) => ({
  ...NO_VIEW,
  [isPrivate ? "privateMap" : "map"]: view,
});

/** Words in the search box that are not sent yet. The next change takes them along. */
export const draft = { q: null };

/** The data set's status, filled in before anything is shown. */
export const data = {};

/** What each category that has been offered is called, by its name in requests. */
export const categoryLabels = new Map();
export const categoryLabel = (name) =>
  categoryLabels.get(name) ?? data.categories.find((each) => each.name === name)?.label ?? name;

/** Changes the question, which starts again from its first page, best route and best stops. */
export function refine(changes, options) {
  // A place can be asked to be open now or at a time, not both.
  const hours = changes.open_now ? { open_at: "" } : changes.open_at ? { open_now: "" } : {};
  const typed = draft.q === null || options?.replace ? null : { q: draft.q.trim(), view: "" };
  if (typed) draft.q = null;
  const view = (changes.bbox ?? state.bbox) ? {} : NO_VIEW;
  const words = "q" in changes ? null : typed;
  update({ limit: "", route: "", stops: "", ...view, ...words, ...hours, ...changes }, options);
}

export const isForYou = () => state.view === "for-you";
export const isPlan = () => state.view === "plan";

/** Nothing is asked yet, so the list shows the best places around and not the nearest shops. */
export const isLanding = () =>
  !["view", "q", "ranker", "to_lat", ...Object.keys(NO_FILTERS)].some((name) => state[name]);

export function start() {
  return state.lat || state.lon
    ? { lat: state.lat, lon: state.lon }
    : (state.located ?? data.centre);
}

export const destination = () => (state.to_lat ? { lat: state.to_lat, lon: state.to_lon } : null);

const fields = (...groups) =>
  Object.fromEntries(groups.flatMap(Object.keys).map((name) => [name, state[name]]));

export const searchQuestion = () => ({
  ...start(),
  ...fields(unset("q limit ranker to_lat to_lon"), NO_LIMITS),
  // Walking is only the default, so words such as "by bike" may overrule it.
  mode: state.mode === "walk" ? "" : state.mode,
});

export const landingQuestion = () => ({
  ...start(),
  ...fields(unset("mode limit max_minutes radius_m bbox open_now")),
});

export const tripQuestion = () => ({ ...landingQuestion(), ...fields(ANY_TRIP) });
