// Rows ranked on one scale, each a dot on its interval, and each a link to its places.

import { h, svg } from "../shared/dom.js";
import { columnHeads } from "./panel.js";
import { link, state, update, watch } from "./state.js";
import { range, signed } from "./wording.js";

const across = (opinion) => `${50 + 47 * opinion}%`;
const upright = (name, opinion) =>
  svg("line", { class: name, x1: across(opinion), x2: across(opinion), y1: 0, y2: "100%" });

/** Only a row whose whole interval lies to one side of the average takes a colour. */
function picture(row, average) {
  const { estimate, low, high } = row;
  const side = (high < average && "below") || (low > average && "above") || "";
  return svg(
    "svg",
    { class: `interval ${side}`, role: "img", "aria-label": range(row) },
    upright("rule", 0),
    upright("average", average),
    svg("line", { class: "span", x1: across(low), x2: across(high), y1: "50%", y2: "50%" }),
    svg("circle", { cx: across(estimate), cy: "50%", r: 4.5 }),
  );
}

/** Shows the years and the places of a `group` or a `cell`, and takes the reader there. */
export function choose(choice) {
  update({ group: "", cell: "", ...choice });
  document.querySelector("#chosen h3").focus();
}

const keyOf = ({ group, cell }) => (cell ? `cell ${cell}` : `group ${group}`);

/** Each row has a `name`, an interval, its `facts` in words, and the `choice` that opens it. */
export function intervalTable(noun, rows, average) {
  const line = (row) => {
    const choice = { group: "", cell: "", name: row.name, ...row.choice };
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      choose(choice);
    };
    const key = keyOf(choice);
    const attributes = { href: link(choice), title: range(row), "data-key": key, onclick };
    attributes["aria-current"] = key === keyOf(state);
    return h(
      "tr",
      h("th", { scope: "row" }, h("a", attributes, row.name), h("small", row.facts)),
      h("td", picture(row, average)),
      h("td", signed(row.estimate)),
    );
  };
  const scale = h(
    "span.scale",
    ["−1", "0", "+1"].map((mark) => h("span", mark)),
  );
  return h("table.intervals", columnHeads([noun, scale, "Score"]), h("tbody", rows.map(line)));
}

watch((now) => {
  for (const row of document.querySelectorAll(".intervals a")) {
    row.setAttribute("aria-current", row.dataset.key === keyOf(now));
  }
});
