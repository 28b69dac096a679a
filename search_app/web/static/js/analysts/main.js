// The analysts' page.

import { addressState, bindControls } from "../shared/address-bar.js";
import { get } from "../shared/api.js";
import { byId, fill, setOptions } from "../shared/dom.js";
import { capitalised } from "../shared/format.js";
import { latest } from "../shared/latest.js";
import { dataSet, failure } from "../shared/widgets.js";
import { cellSummary } from "./cells.js";
import { comparison } from "./comparison.js";

const data = await dataSet(byId("comparison"));
const { state, update, watch } = addressState({
  q: "",
  lat: data.centre.lat.toFixed(5),
  lon: data.centre.lon.toFixed(5),
  mode: "walk",
  limit: "10",
  first: data.default_ranker,
  second: data.rankers.find((ranker) => ranker !== data.default_ranker),
  category: "",
});

/** Keeps `container` showing the answer to the newest question. */
function panel(container, path, render) {
  return latest(
    (question, signal) => get(path, question, signal),
    (outcome) => {
      const { loading, error, answer, question } = outcome;
      container.setAttribute("aria-busy", Boolean(loading));
      if (!loading) fill(container, error ? failure(outcome) : render(answer, question));
    },
  );
}

function setUpForm() {
  const rankers = data.rankers.map((name) => [name, name]);
  const categories = data.categories.map(({ name }) => [name, capitalised(name)]);
  setOptions(byId("first"), rankers, state.first);
  setOptions(byId("second"), rankers, state.second);
  setOptions(byId("category"), [["", "All places"], ...categories], state.category);

  const typed = () => {
    const [lat, lon] = byId("position")
      .value.trim()
      .split(/[,;\s]+/);
    return { q: byId("q").value.trim(), lat, lon };
  };
  bindControls(watch, (changes) => update({ ...typed(), ...changes }));
  byId("compare").addEventListener("submit", (event) => {
    event.preventDefault();
    update(typed());
  });
  watch(({ q, lat, lon }) => {
    byId("q").value = q;
    byId("position").value = `${lat}, ${lon}`;
  });
}

let map;
let cells = [];
const compare = panel(byId("comparison"), "compare", comparison);
const survey = panel(byId("cells"), "sentiment-map", ({ features }) => {
  cells = features.filter(({ properties }) => properties.positive + properties.negative > 0);
  map?.showCells(cells);
  return cellSummary(cells);
});

setUpForm();
watch(({ category, ...question }) => {
  compare(question);
  survey({ category });
});

const { sentimentMap } = await import("../map/sentiment-map.js");
map = await sentimentMap(data, ({ lat, lon }) =>
  update({ lat: lat.toFixed(5), lon: lon.toFixed(5) }),
);
map?.showCells(cells);
watch((position) => map?.moveStart(position));
