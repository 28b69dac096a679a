// The analysts' page.

import { bindControls } from "../shared/address-bar.js";
import { byId, fill, h, icon } from "../shared/dom.js";
import { capitalised } from "../shared/format.js";
import { cellRanking } from "./cells.js";
import { comparison } from "./comparison.js";
import { groupRanking, MOST_GROUPS } from "./groups.js";
import { choose } from "./interval-table.js";
import { panel } from "./panel.js";
import { MOST_PLACES, placeList } from "./places.js";
import { DEFAULTS, data, state, update, watch } from "./state.js";
import { yearlyTrend } from "./trend.js";

const NOTHING_CHOSEN = { group: "", cell: "", name: "" };
const startText = ({ near, lat, lon }) => near || `${lat}, ${lon}`;

/** What is in the two text boxes. It goes with every other change, so that none is left behind. */
function typed() {
  const [q, near] = ["q", "position"].map((id) => byId(id).value.trim());
  return near === startText(state) ? { q } : { q, near, lat: DEFAULTS.lat, lon: DEFAULTS.lon };
}

function setUpControls() {
  bindControls(watch, (changes) =>
    update({ ...typed(), ...("by" in changes && state.group && NOTHING_CHOSEN), ...changes }),
  );
  byId("compare").addEventListener("change", () => update(typed()));
  byId("compare").addEventListener("submit", (event) => {
    event.preventDefault();
    update(typed());
  });
  // Through the default value, so that a move of the map does not erase what is being typed.
  const show = (input, text) =>
    input.defaultValue === text || Object.assign(input, { defaultValue: text, value: text });
  watch((now) => {
    show(byId("q"), now.q);
    show(byId("position"), startText(now));
  });
}

function showChosen({ group, cell, name, category }) {
  const title = group || cell ? name || group || cell : capitalised(category || "all places");
  const onclick = () => choose(NOTHING_CHOSEN);
  fill(byId("chosen"), [
    h("h3", { tabindex: -1, "data-key": "title" }, title),
    (group || cell) &&
      h(
        "button.text-button",
        { type: "button", "data-key": "all", onclick },
        icon("x"),
        "Show all",
      ),
  ]);
}

let map;
const onMap = { cells: [], start: null };
function drawOnMap(changes) {
  Object.assign(onMap, changes);
  map?.showCells(onMap.cells, state.cell);
  map?.moveStart(onMap.start);
}

const rank = panel("groups", "sentiment-ranking", groupRanking);
const trace = panel("trend", "sentiment-trend", yearlyTrend);
const list = panel("places", "sentiment-places", placeList);
const survey = panel("cells", "sentiment-map", cellRanking, (answer) =>
  drawOnMap({ cells: answer?.features ?? [] }),
);
const compare = panel("comparison", "compare", comparison, (answer) =>
  drawOnMap({ start: answer?.start }),
);

/** What the map shows, which is more than the box that it was asked to frame. */
let view = null;
function surveyView() {
  const { aspect, category, order, box } = state;
  const [west, south, east, north] = (view ?? box).split(",");
  survey({ aspect, category, order, west, south, east, north });
}

setUpControls();
watch(showChosen);
watch(({ aspect, category, by, order, group, cell }) => {
  const chosen = { aspect, category, cell, [by]: group };
  rank({ aspect, category, by, order, limit: MOST_GROUPS });
  trace(chosen);
  list({ ...chosen, order, limit: MOST_PLACES });
});
watch(({ q, near, lat, lon, mode, limit, first, second }) =>
  compare({ q, near, lat, lon, mode, limit, first, second }),
);

const { sentimentMap } = await import("../map/sentiment-map.js");
map = await sentimentMap(data, state.box, {
  onCell: ({ cell, name }) => choose({ cell, name }),
  onStart: ({ lat, lon }) =>
    update({ ...typed(), near: "", lat: lat.toFixed(5), lon: lon.toFixed(5) }),
  onMove: (box) => update({ box }, { replace: true }),
  onView: (box) => {
    view = box;
    surveyView();
  },
});
watch(({ box }) => {
  map?.showBox(box);
  drawOnMap();
  surveyView();
});
