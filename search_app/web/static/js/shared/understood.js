// What the server made of the typed words.

import { h } from "./dom.js";
import { capitalised, distance } from "./format.js";
import { note } from "./widgets.js";

const PLAIN = ["kind", "name", "brand"];
const WEEKDAY = /(mon|tues|wednes|thurs|fri|satur|sun)day/;
const TRAVEL = { walk: "on foot", bike: "by bike", drive: "by car" };
const spaced = (value) => String(value).replaceAll("_", " ");
const WORDING = {
  near: (value) => (value === "here" ? "nearby" : `near ${value}`),
  in: (value) => `in ${value}`,
  towards: (value) => `on the way to ${value}`,
  open: (value) => `open ${value.replace(" 07:00-23:59", "").replace(WEEKDAY, capitalised)}`,
  good: (value) => `good ${value}`,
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

export const inWords = (part) => (WORDING[part.as] ?? spaced)(part.value);

/** A plain query's results speak for themselves. */
export const isPlain = (understood) => understood.every((each) => PLAIN.includes(each.as));

export function understoodNote({ understood = [] }) {
  if (isPlain(understood)) return null;
  return note("Understood as ", h("b", understood.map(inWords).join(" · ")));
}
