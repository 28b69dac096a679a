// The data set, and all that the page shows of it, as its address holds it.

import { addressState } from "../shared/address-bar.js";
import { byId, setOptions } from "../shared/dom.js";
import { capitalised } from "../shared/format.js";
import { longitudeNear, unwrapped, wrapped } from "../shared/longitude.js";
import { dataSet } from "../shared/widgets.js";

const TOWN_DEGREES = 0.12;
const EDGE_DEGREES = 0.001;

export const data = await dataSet(byId("groups"));

/** The places' box, less any far-flung ones, which would leave the town a single cell. */
function homeBox() {
  const [west, south, east, north] = unwrapped(data.place_bounds);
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

export const DEFAULTS = {
  aspect: "overall",
  category: "",
  by: "kind",
  order: "worst",
  group: "",
  cell: "",
  name: "",
  box: homeBox(),
  q: "",
  near: "",
  lat: data.centre.lat.toFixed(5),
  lon: data.centre.lon.toFixed(5),
  mode: "walk",
  limit: "10",
  first: data.default_ranker,
  second: data.rankers.find((ranker) => ranker !== data.default_ranker),
};

export const { state, link, update, watch } = addressState(DEFAULTS);

const rankers = data.rankers.map((name) => [name, name]);
const categories = data.categories.map(({ name }) => [name, capitalised(name)]);
const MENUS = { first: rankers, second: rankers, category: [["", "All places"], ...categories] };
for (const id of ["aspect", "by", "order", "limit"]) {
  MENUS[id] = [...byId(id).options].map(({ value, text }) => [value, text]);
}
// A link may hold a value that a menu lacks. The menu then gains it, and so shows what was asked.
watch((now) => {
  for (const [id, options] of Object.entries(MENUS)) {
    const menu = byId(id);
    if (![...menu.options].some(({ value }) => value === now[id]) || menu.length < options.length) {
      setOptions(menu, options, now[id]);
    }
  }
});
