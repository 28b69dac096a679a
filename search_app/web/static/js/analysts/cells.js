// The sentiment map in words and figures, for reading without the map.

import { h, icon } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { note } from "../shared/widgets.js";

const MOST_ROWS = 20;
const COLUMNS = ["Around", "Places", "Positive", "Negative", "Mean"];

function row({ geometry, properties: { places, positive, negative, mean_score } }) {
  const corners = geometry.coordinates[0].slice(1);
  const middle = (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  const position = `${middle(1).toFixed(4)}, ${middle(0).toFixed(4)}`;
  const figures = [places, positive, negative, mean_score.toFixed(2)];
  return h(
    "tr",
    h("th", { scope: "row" }, position),
    figures.map((figure) => h("td", figure)),
  );
}

export function cellSummary(cells) {
  if (!cells.length)
    return note("No place here has a sentiment. Move the map, or choose another category.");
  const sum = (name) => cells.reduce((total, { properties }) => total + properties[name], 0);
  const fullest = cells.toSorted((a, b) => b.properties.places - a.properties.places);
  const head = h(
    "tr",
    COLUMNS.map((name) => h("th", { scope: "col" }, name)),
  );
  return h(
    "details",
    h(
      "summary",
      icon("chevron-down"),
      `${sum("positive").toLocaleString("en")} positive and ${counted(sum("negative"), "negative place")} in view`,
    ),
    h(
      "table.cell-table",
      h("caption.quiet", "The cells with the most places"),
      h("thead", head),
      h("tbody", fullest.slice(0, MOST_ROWS).map(row)),
    ),
  );
}
