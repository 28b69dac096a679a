// The short facts about a place that its card and its panel share.

import { h, icon } from "../shared/dom.js";
import { capitalised, day, distance, numeral } from "../shared/format.js";
import { t } from "../shared/words.js";
import { scene } from "./scene.js";

const PRICES = [t("Cheap"), t("Moderate"), t("Pricey"), t("High-end")];
const PAUSES = { "temporarily closed": t("Temporarily closed"), "not yet open": t("Not yet open") };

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
      h("b", h("span.unseen", `${t("Rating")} `), numeral(rating, 1)),
      count > 0 && h("span", { title: t("{count} ratings", { count }) }, `(${numeral(count)})`),
    )
  );
}

/** The kind's label, and those of the categories that say more than the kind does. */
function sortsOf({ kind, kind_label: own, categories, category_labels: labels }) {
  if (!own) return labels;
  const isImplied = (label, at) =>
    kind.split("/").includes(categories[at].replaceAll(" ", "_")) ||
    ` ${own}`.toLowerCase().includes(` ${label.toLowerCase()}`);
  const others = labels.filter((label, at) => !isImplied(label, at));
  // The first category is mostly the kind again, in the data's own words.
  return [own, ...(others.length === labels.length ? others.slice(1) : others)];
}

export function kindLine(place, most = 2) {
  const categories = [...new Set(sortsOf(place))].slice(0, most).join(", ");
  return line(
    stars(place),
    categories && h("span.long", h("span", { dir: "auto" }, capitalised(categories))),
    place.price && h("span", PRICES[place.price - 1]),
  );
}

export const wayLength = (metres, kind) =>
  kind === "street" ? distance(metres) : t("{way} in a straight line", { way: distance(metres) });

/** A match for another time is not called closed for being closed now. */
function openness({ open_now: open, temporary_closure: pause, unconfirmed = [] }, isListed) {
  if (pause) return h("b.bad", PAUSES[pause]);
  const { isForLater, understood } = scene.trip;
  if (isForLater && isListed) {
    const isUnsure = understood.some(
      (each) => each.as === "open" && unconfirmed.includes(each.label),
    );
    return !isUnsure && h("b.good", t("Open at that time"));
  }
  const [yes, no] =
    isForLater || scene.plan ? [t("Open now"), t("Closed now")] : [t("Open"), t("Closed")];
  return open != null && (open ? h("b.good", yes) : h("b.bad", no));
}

/** With `isListed`, the place is a match for the present question. */
export function statusLine(place, { address, isListed } = {}) {
  const { sentiment, closed, closing_date: date } = place;
  if (closed) return line(h("b.bad", t("Closed for good")));
  const open = openness(place, isListed);
  return line(
    open && h("span", open),
    date && h("span", t("Closes for good on {date}", { date: day(date, { dateStyle: "medium" }) })),
    sentiment === "positive" && h("span", icon("smile"), t("Well liked")),
    sentiment === "negative" && h("span", icon("frown"), t("Poorly reviewed")),
    address && h("span.long", h("span", { dir: "auto" }, address)),
  );
}
