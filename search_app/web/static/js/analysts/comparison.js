// Two rankings side by side, how alike they are, and the engine query behind each.

import { root } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { counted, distance, significant } from "../shared/format.js";
import { isPlain } from "../shared/understood.js";
import { note, notice, sampleTag } from "../shared/widgets.js";
import { engineQuery } from "./engine-query.js";
import { columnHeads } from "./panel.js";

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
  return h(
    "div.ranking",
    h("h3", ranker, h("small", counted(total, "place"))),
    h("table", columnHeads(["#", "Place", "Other"]), h("tbody", features.map(row))),
    query && engineQuery(ranker, query),
  );
}

/** All that makes the search differ from what the controls say. */
function remarks({ start, first, second }) {
  const { understood = [] } = first;
  const sides = first.ranker === second.ranker ? [first] : [first, second];
  return [
    start.label && note("From ", h("b", start.label)),
    sides.map(
      ({ ranker, searched_for: text }) => text && note(`${ranker} searched for `, h("b", text)),
    ),
    !isPlain(understood) &&
      note("Understood as ", h("b", understood.map(({ label }) => label).join(" · "))),
    [...new Set([...first.notes, ...second.notes])].map((text) => note(text)),
  ];
}

export function comparison(answer, { q, mode }) {
  const { start, first, second } = answer;
  if (!first.features.length && !second.features.length) {
    const advice = "Try other words or another start.";
    return [remarks(answer), notice("search", "Neither ranker found a place", advice)];
  }
  const asked = { q, mode, lat: start.lat, lon: start.lon };
  return [
    remarks(answer),
    measures(answer.measures),
    h("p.quiet", "1 means the same ranking and 0 nothing alike. Tinted rows are in one list only."),
    h("div.rankings", ranking(first, second, asked), ranking(second, first, asked)),
  ];
}
