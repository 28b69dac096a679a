// The short facts about a place that its card and its panel share.

import { h, icon } from "../shared/dom.js";
import { capitalised, counted } from "../shared/format.js";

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
  const categories = (place.categories ?? []).slice(0, categoryCount).join(", ");
  return line(
    stars(place),
    categories && h("span.long", h("span", capitalised(categories))),
    place.price && h("span", PRICES[place.price - 1]),
  );
}

export function statusLine(place, address) {
  const { open_now: open, sentiment, closed, temporary_closure: pause } = place;
  if (closed) return line(h("b.bad", "Closed for good"));
  const shut = capitalised(pause ?? "closed");
  return line(
    open != null && h("span", h(open ? "b.good" : "b.bad", open ? "Open" : shut)),
    place.closing_date && h("span", `Closes for good on ${place.closing_date}`),
    sentiment === "positive" && h("span", icon("smile"), "Well liked"),
    sentiment === "negative" && h("span", icon("frown"), "Poorly reviewed"),
    address && h("span.long", h("span", address)),
  );
}
