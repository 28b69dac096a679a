// What the server made of the typed words.

import { h } from "./dom.js";
import { distance } from "./format.js";
import { note } from "./widgets.js";

const PLAIN = ["kind", "name", "brand"];
const TRAVEL = { walk: "on foot", bike: "by bike", drive: "by car" };
const spaced = (value) => String(value).replaceAll("_", " ");
const WORDING = {
  near: (value) => (value === "here" ? "nearby" : `near ${value}`),
  in: (value) => `in ${value}`,
  towards: (value) => `on the way to ${value}`,
  open: (value) => `open ${value}`,
  with: (value) => `with ${value}`,
  not: (value) => `not ${spaced(value)}`,
  price: (value) => `${value} prices`,
  min_rating: (value) => `${value} stars or more`,
  wheelchair: () => "wheelchair access",
  mode: (value) => TRAVEL[value],
  max_minutes: (value) => `within ${value} min`,
  radius_m: (value) => `within ${distance(value)}`,
  sort: (value) => (value === "rating" ? "best rated first" : "nearest first"),
};

/** Nothing for a plain query, whose results speak for themselves. */
export function understoodNote({ understood = [] }) {
  if (understood.every((each) => PLAIN.includes(each.as))) return null;
  const parts = understood.map((each) => (WORDING[each.as] ?? spaced)(each.value));
  return note("Understood as ", h("b", parts.join(" · ")));
}
