// Kinds, districts or brands, ranked.

import { h } from "../shared/dom.js";
import { capitalised, counted } from "../shared/format.js";
import { note } from "../shared/widgets.js";
import { intervalTable } from "./interval-table.js";
import { headingWithCsv } from "./panel.js";
import { data } from "./state.js";
import { about, signed } from "./wording.js";

export const MOST_GROUPS = 200;

function whyNone({ average }, { by, aspect }) {
  if (average === null) return `Nobody gives an opinion of these places${about({ aspect })}.`;
  return `None of these places has a ${by}. It comes from the map or a column, when indexing.`;
}

export function groupRanking(answer, question) {
  const { groups, total, average, ungrouped } = answer;
  const { by, order } = question;
  const title = `${capitalised(order)} ${by}s${about(question)}`;
  if (!total) return [h("div.heading", h("h3", title)), note(whyNone(answer, question))];
  const rows = groups.map((group) => ({
    ...group,
    facts: [
      counted(group.places, "place"),
      counted(group.reviews, "review"),
      `mean ${signed(group.mean)}`,
    ].join(", "),
    choice: { group: group.key },
  }));
  return [
    headingWithCsv("h3", title, "sentiment-ranking", question),
    h("div.scrolls", intervalTable(capitalised(by), rows, average)),
    h(
      "p.quiet",
      `Bars are 95% intervals. The dashed line is the average place, ${signed(average)}, and `,
      `the score of a ${by} with few places is drawn towards it. A coloured row clearly differs from it.`,
      total > groups.length && ` The CSV has all ${counted(total, by)}.`,
      ungrouped > 0 && ` Without a ${by}: ${counted(ungrouped, "place")}.`,
      data.has_samples && " This data includes invented venues, with model-written reviews.",
    ),
  ];
}
