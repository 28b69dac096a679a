// The analysts' page.

import { addressState, bindControls } from "../shared/address-bar.js";
import { get } from "../shared/api.js";
import { byId, fill, setOptions } from "../shared/dom.js";
import { capitalised } from "../shared/format.js";
import { latest } from "../shared/latest.js";
import { longitudeNear, unwrapped, wrapped } from "../shared/longitude.js";
import { dataSet, failure } from "../shared/widgets.js";
import { cellSummary } from "./cells.js";
import { comparison } from "./comparison.js";

const TOWN_DEGREES = 0.12;
const EDGE_DEGREES = 0.001;

const data = await dataSet(byId("comparison"));

/** The data's box, less any far-flung places, which would leave the town a single cell. */
function homeBox() {
  const [west, south, east, north] = unwrapped(data.bounds);
  const { lat } = data.centre;
  const lon = longitudeNear(data.centre.lon, (west + east) / 2);
  const halfWidth = TOWN_DEGREES / Math.cos((lat * Math.PI) / 180);
  const edges = [
    Math.max(west - EDGE_DEGREES, lon - halfWidth),
    Math.max(south - EDGE_DEGREES, lat - TOWN_DEGREES),
    Math.min(east + EDGE_DEGREES, lon + halfWidth),
    Math.min(north + EDGE_DEGREES, lat + TOWN_DEGREES),
  ];
  return wrapped(edges)
    .map((degrees) => degrees.toFixed(4))
    .join();
}

const { state, update, watch } = addressState({
  q: "",
  lat: data.centre.lat.toFixed(5),
  lon: data.centre.lon.toFixed(5),
  mode: "walk",
  limit: "10",
  first: data.default_ranker,
  second: data.rankers.find((ranker) => ranker !== data.default_ranker),
  category: "",
  box: homeBox(),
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
  // Through the default value, so that panning the map does not erase what is being typed.
  const show = (input, text) =>
    input.defaultValue === text || Object.assign(input, { defaultValue: text, value: text });
  watch(({ q, lat, lon }) => {
    show(byId("q"), q);
    show(byId("position"), `${lat}, ${lon}`);
  });
}

let map;
let cells = [];
const compare = panel(byId("comparison"), "compare", comparison);
const survey = panel(byId("cells"), "sentiment-map", ({ features }) => {
  cells = features;
  map?.showCells(cells);
  return cellSummary(cells);
});

setUpForm();
watch(({ category, box, ...question }) => {
  const [west, south, east, north] = box.split(",");
  compare(question);
  survey({ category, west, south, east, north });
});

const { sentimentMap } = await import("../map/sentiment-map.js");
map = await sentimentMap(data, state.box, {
  setStart: ({ lat, lon }) => update({ lat: lat.toFixed(5), lon: lon.toFixed(5) }),
  setBox: (box) => update({ box }, { replace: true }),
});
map?.showCells(cells);
watch(({ lat, lon, box }) => {
  map?.moveStart({ lat, lon });
  map?.showBox(box);
});
