// The places behind a row or a cell.

import { root } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { capitalised, counted } from "../shared/format.js";
import { sampleTag } from "../shared/widgets.js";
import { columnHeads, headingWithCsv } from "./panel.js";
import { signed } from "./wording.js";

export const MOST_PLACES = 100;
const TONES = { positive: "good", negative: "bad" };

function row({ properties: place }) {
  const { id, lat, lon, label } = place;
  const href = `${root}?${new URLSearchParams({ lat, lon, place: id })}`;
  return h(
    "tr",
    h(
      "th",
      { scope: "row" },
      h("a", { href }, place.name),
      sampleTag(place),
      h("small.clipped", place.address),
    ),
    h(`td.${TONES[label] ?? ""}`, capitalised(label ?? "mixed")),
    h("td", signed(place.score)),
    h("td", place.reviews),
  );
}

export function placeList({ features, total }, question) {
  if (!total) return null;
  const shown = total > features.length ? `The ${question.order} ${features.length} of ` : "";
  return [
    headingWithCsv("h4", shown + counted(total, "place"), "sentiment-places", question),
    h(
      "div.scrolls",
      h(
        "table.figures",
        columnHeads(["Place", "Verdict", "Score", "Reviews"]),
        h("tbody", features.map(row)),
      ),
    ),
  ];
}
