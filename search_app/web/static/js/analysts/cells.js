// The sentiment map in words and figures, for reading without the map.

import { h } from "../shared/dom.js";
import { capitalised, counted } from "../shared/format.js";
import { note } from "../shared/widgets.js";
import { intervalTable } from "./interval-table.js";
import { headingWithCsv } from "./panel.js";
import { about, signed } from "./wording.js";

const MOST_ROWS = 20;

function inView({ places, positive, negative }) {
  const mixed = places - positive - negative;
  const text = `${positive.toLocaleString("en")} positive and ${counted(negative, "negative place")}`;
  return `${text} in view${mixed ? `, and ${mixed.toLocaleString("en")} mixed` : ""}.`;
}

export function cellRanking({ features, in_box: counts, average }, question) {
  const { order } = question;
  if (!features.length)
    return note("No place here has a sentiment. Move the map, or choose another category.");
  const rows = features.slice(0, MOST_ROWS).map(({ properties: cell }) => ({
    ...cell,
    facts: `${counted(cell.places, "place")}, ${cell.negative} negative, mean ${signed(cell.mean_score)}`,
    choice: { cell: cell.cell },
  }));
  const title = `${capitalised(order)} areas${about(question)}`;
  return [
    headingWithCsv("h3", title, "sentiment-map", question),
    h("p.quiet", inView(counts)),
    h("div.scrolls", intervalTable("Area", rows, average)),
    h("p.quiet", "Areas go by their places' scores, which are nearer 0 the fewer their reviews."),
  ];
}
