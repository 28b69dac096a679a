// The short facts about a place that its card and its panel share.

import { h, icon } from "../shared/dom.js";
import { capitalised, counted } from "../shared/format.js";
import { scene } from "./scene.js";

const PRICES = ["Cheap", "Moderate", "Pricey", "High-end"];

function line(...facts) {
  const known = facts.filter(Boolean);
  return known.length > 0 && h("p.facts", known);
}

function stars({ rating, rating_count: count }) {
  return (
    rating != null &&
    h(
      "span.rating",
      icon("star"),
      h("b", h("span.unseen", "Rated "), rating.toFixed(1)),
      count > 0 &&
        h("span", { title: counted(count, "rating") }, `(${count.toLocaleString("en")})`),
    )
  );
}

export function kindLine(place, categoryCount = 2) {
  const label = place.kind_label;
  const others = (place.categories ?? []).filter(
    (each) => !` ${label ?? ""} `.toLowerCase().includes(` ${each.toLowerCase()} `),
  );
  // The first category is mostly the kind again, in the data's own words.
  const rest = others.length === place.categories?.length && label ? others.slice(1) : others;
  const categories = [label ?? [], rest].flat().slice(0, categoryCount).join(", ");
  return line(
    stars(place),
    categories && h("span.long", h("span", { dir: "auto" }, capitalised(categories))),
    place.price && h("span", PRICES[place.price - 1]),
  );
}

/** A match for another time is not called closed for being closed now. */
function openness({ open_now: open, temporary_closure: pause, unconfirmed = [] }, isListed) {
  if (pause) return h("b.bad", capitalised(pause));
  const { isForLater } = scene.trip;
  if (isForLater && isListed) {
    return !unconfirmed.some((each) => each.startsWith("open")) && h("b.good", "Open at that time");
  }
  const now = isForLater || scene.plan ? " now" : "";
  return open != null && h(open ? "b.good" : "b.bad", open ? "Open" : "Closed", now);
}

/** With `isListed`, the place is a match for the present question. */
export function statusLine(place, { address, isListed } = {}) {
  const { sentiment, closed } = place;
  if (closed) return line(h("b.bad", "Closed for good"));
  const open = openness(place, isListed);
  return line(
    open && h("span", open),
    place.closing_date && h("span", `Closes for good on ${place.closing_date}`),
    sentiment === "positive" && h("span", icon("smile"), "Well liked"),
    sentiment === "negative" && h("span", icon("frown"), "Poorly reviewed"),
    address && h("span.long", h("span", { dir: "auto" }, address)),
  );
}
