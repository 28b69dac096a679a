// Two rankings side by side, how alike they are, and the engine query behind each.

import { root } from "../shared/api.js";
import { h, icon } from "../shared/dom.js";
import { counted, distance, significant } from "../shared/format.js";
import { copyFrom, note, notice, sampleTag } from "../shared/widgets.js";

const MEASURES = {
  F: "Order of the shared places",
  G: "Whole lists, all ranks alike",
  M: "Whole lists, top ranks most",
};

const tile = (name, value, meaning) =>
  h("div", h("dt", name), h("dd.figure", value), h("dd.quiet", meaning));

function measures({ overlap, ...values }) {
  return h(
    "dl.measures",
    tile("Shared", `${Math.round(100 * overlap)}%`, "Places in both lists"),
    Object.entries(MEASURES).map(([name, meaning]) =>
      tile(name, values[name]?.toFixed(2) ?? "–", meaning),
    ),
  );
}

function engineQuery(ranker, text) {
  const label = { "aria-label": `Engine query of ${ranker}`, readonly: "", wrap: "off", rows: 12 };
  const field = h("textarea", label, text);
  const caption = h("span", { "aria-live": "polite" }, "Copy query");
  const details = h("details", h("summary", icon("chevron-down"), "Engine query"), field);
  const onclick = () => {
    details.open = true;
    copyFrom(field, caption);
  };
  return h(
    "div.leg",
    details,
    h("button.text-button", { type: "button", onclick }, icon("copy"), caption),
  );
}

function ranking(answer, other, { q, lat, lon, mode }) {
  const { ranker, features, total, engine_query: query } = answer;
  const row = ({ properties: place }, index) => {
    const there = other.features.findIndex(({ id }) => id === place.id);
    const href = `${root}?${new URLSearchParams({ q, lat, lon, mode, ranker, place: place.id })}`;
    const facts = [
      distance(place.distance_m),
      place.sentiment,
      `score ${significant(place.score)}`,
    ];
    return h(
      there < 0 ? "tr.alone" : "tr",
      h("td", index + 1),
      h(
        "td",
        h("a", { href }, place.name),
        sampleTag(place),
        h(
          "small",
          facts.map((fact) => fact && h("span", fact)),
        ),
      ),
      h("td", there < 0 ? "–" : there + 1),
    );
  };
  const columns = ["#", "Place", "Other"].map((name) => h("th", { scope: "col" }, name));
  return h(
    "div.ranking",
    h("h3", ranker, h("small", counted(total, "place"))),
    h("table", h("thead", h("tr", columns)), h("tbody", features.map(row))),
    query && engineQuery(ranker, query),
  );
}

export function comparison({ first, second, measures: values }, question) {
  if (!first.features.length && !second.features.length) {
    return notice("search", "Neither ranker found a place", "Try other words or another start.");
  }
  return [
    measures(values),
    h("p.quiet", "1 means the same ranking and 0 nothing alike. Tinted rows are in one list only."),
    [...new Set([...first.notes, ...second.notes])].map((text) => note(text)),
    h("div.rankings", ranking(first, second, question), ranking(second, first, question)),
  ];
}
