// What the typed words asked for, kept in step with the controls that can ask the same.

import { h, icon } from "../shared/dom.js";
import { capitalised } from "../shared/format.js";
import { isPlain } from "../shared/understood.js";
import { t } from "../shared/words.js";
import { scene, watchScene } from "./scene.js";
import { draft, refine, start, state, watch } from "./state.js";

const PRICES = { cheap: "1", moderate: "2" };
const RATINGS = [3.5, 4, 4.5];
// For each sort of part, the fields that can say the same, and the value that shows it in them.
const CONTROLS = {
  open: (value) => ({ open_now: value === "now" ? "true" : "", open_at: "" }),
  price: (value) => ({ max_price: PRICES[value] ?? "" }),
  min_rating: (value) => ({ min_rating: RATINGS.includes(value) ? String(value) : "" }),
  wheelchair: () => ({ wheelchair: "true" }),
  max_minutes: (value) => ({ max_minutes: String(value) }),
  mode: (mode) => ({ mode }),
  sort: (sort) => ({ sort }),
  near: () => ({ lat: "" }),
  in: () => ({ lat: "" }),
  towards: () => ({ to_lat: "" }),
};
const controlsOf = (part) => CONTROLS[part.as]?.(part.value) ?? {};

export function tripOf({ near, mode, understood = [], searched_for: corrected } = {}, search = {}) {
  const [lon, lat] = near?.geometry.coordinates ?? [];
  const isLater = understood.some((each) => each.as === "open" && each.value !== "now");
  return {
    start: near && { lat, lon, name: near.properties.name },
    mode: understood.some((each) => each.as === "mode") && mode,
    isForLater: isLater || Boolean(search.open_at),
    q: search.q,
    words: corrected ?? search.q,
    understood,
  };
}

/** Where the listed routes begin: the visitor's start, unless the words named another. */
export const origin = () => scene.trip.start || start();

export const travelMode = () => scene.trip.mode || state.mode;

const parts = () => (scene.trip.q === state.q ? scene.trip.understood : []);

/** The words without these parts, and without the commas that then part nothing. */
function without(removed) {
  const spans = removed.flatMap((part) => part.spans);
  // Spans count code points, where a JavaScript string counts halves of some.
  return [...scene.trip.words]
    .map((letter, at) => (spans.some(([start, end]) => start <= at && at < end) ? " " : letter))
    .join("")
    .replace(/\s*([,;،、，])(?:\s*[,;،、，])*/g, "$1")
    .replace(/\s+/g, " ")
    .replace(/^[\s,;،、，]+|[\s,;،、，]+(?=[?!.]*$)/g, "");
}

/** Refines the question, and takes out the words that the change overrules. */
export function overrule(changes) {
  const clashing = parts().filter((part) =>
    Object.keys(controlsOf(part)).some((name) => name in changes),
  );
  const isRewritten = clashing.length > 0 && draft.q === null;
  refine({ ...(isRewritten && { q: without(clashing) }), ...changes });
}

/** Follows the state as the controls show it: with what the words ask where nothing else does. */
export function watchControls(listener) {
  const tell = () => {
    const spoken = parts().flatMap((part) => Object.entries(controlsOf(part)));
    const unset = spoken.filter(([name]) => !state[name]);
    const mode = state.mode === "walk" && spoken.find(([name]) => name === "mode")?.[1];
    listener({ ...state, ...Object.fromEntries(unset), mode: mode || state.mode });
  };
  watch(tell);
  watchScene(({ trip }) => trip && tell());
}

function chip(text, remove) {
  const attributes = {
    type: "button",
    "aria-label": t("Remove: {what}", { what: text }),
    onclick: remove,
  };
  return h("li", h("button.chip", attributes, h("span.clipped", { dir: "auto" }, text), icon("x")));
}

export function understoodChips() {
  const chips = (isPlain(parts()) ? [] : parts()).map((part) =>
    chip(capitalised(part.label), () => refine({ q: without([part]) })),
  );
  if (state.bbox) chips.push(chip(t("In the chosen area"), () => refine({ bbox: "" })));
  return chips.length > 0 && h("ul.understood", { "aria-label": t("Understood as") }, chips);
}
