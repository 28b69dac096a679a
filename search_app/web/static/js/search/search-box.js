// The search box, and the chips that stand for ready-made searches.

import { byId, fill, h, icon } from "../shared/dom.js";
import { startInView } from "./area.js";
import { combobox } from "./combobox.js";
import {
  categoryLabel,
  categoryLabels,
  data,
  draft,
  isForYou,
  isPlan,
  NO_PLAN,
  refine,
  state,
  watch,
} from "./state.js";
import { setStart, spokenTrip, stopAt } from "./trip.js";

const MOST_CHIPS = 10;
const FEWEST_CHIPS = 6;
// In the order that the chips take: what people go out for comes before what is merely common.
const CATEGORY_ICONS = [
  [/^restaurants?$/, "utensils"],
  [/^caf[eé]s?$|^coffee/, "coffee"],
  [/^(bars?|pubs?|nightlife)$/, "martini"],
  [/museum|galler|attraction|landmark/, "landmark"],
  [/^(parks?|gardens?)$/, "trees"],
  [/baker/, "croissant"],
  [/fast food|pizza|burger|sandwich/, "pizza"],
  [/supermarket|grocer|convenience/, "shopping-basket"],
  [/hotel|hostel|lodging/, "bed"],
  [/theat|cinema|entertainment/, "drama"],
  [/pharmac|health|doctor|dentist/, "cross"],
  [/shop|store|clothes/, "shopping-bag"],
  [/ice cream|dessert/, "ice-cream-cone"],
  [/book|library/, "book-open"],
  [/hair|beauty/, "scissors"],
  [/gym|fitness|active/, "dumbbell"],
  [/bank|^atm$/, "banknote"],
  [/fuel|gas station/, "fuel"],
  [/food/, "utensils"],
];

const NO_SUBJECT = { q: "", category: "", view: "", place: "", bbox: "", ...NO_PLAN };
const search = (changes) => refine({ ...NO_SUBJECT, ...startInView(), ...changes });
/** A chip replaces what the words sought, but not where they said to start or how to travel. */
const searchByChip = (changes) => search({ ...spokenTrip(), ...startInView(), ...changes });

export function setUpSearchBox() {
  const input = byId("query");
  const clear = byId("clear-query");
  let shown = "";

  function show(text) {
    input.value = text;
    clear.hidden = !text;
  }

  function choose(feature) {
    const { kind, name, id, category } = feature.properties;
    if (kind === "place") search({ q: name, place: id });
    else if (kind === "category") {
      categoryLabels.set(category, name);
      search({ category });
    } else {
      draft.q = null;
      setStart(stopAt(feature));
    }
  }

  combobox(input, { choose, submit: (q) => search({ q }) });
  byId("search").addEventListener("submit", (event) => {
    event.preventDefault();
    search({ q: input.value.trim() });
  });
  input.addEventListener("input", () => {
    draft.q = input.value;
    clear.hidden = !input.value;
  });
  clear.addEventListener("click", () => {
    search({});
    input.focus();
  });
  watch(({ q }) => {
    if (q !== shown) draft.q = null;
    if (draft.q === null) show(q);
    shown = q;
  });
}

const sortOf = (name) => CATEGORY_ICONS.find(([pattern]) => pattern.test(name));

/** One category of each sort, so that three words for a bar do not crowd out the museums. */
function commonCategories() {
  const names = data.categories.map(({ name }) => name);
  const known = CATEGORY_ICONS.flatMap((sort) => names.find((name) => sortOf(name) === sort) ?? []);
  const others = names.filter((name) => !sortOf(name));
  return [...known, ...others].slice(0, Math.max(FEWEST_CHIPS, Math.min(known.length, MOST_CHIPS)));
}

export function setUpChips() {
  const common = commonCategories();
  const chip = (name) =>
    h(
      "button.chip",
      {
        type: "button",
        "data-key": name,
        "aria-pressed": name === state.category,
        onclick: () => searchByChip({ category: name === state.category ? "" : name }),
      },
      icon(sortOf(name)?.[1] ?? "tag"),
      categoryLabel(name),
    );

  // A mouse has no other way to the chips past the edge.
  const row = byId("for-you").parentElement;
  row.addEventListener("wheel", ({ deltaY }) => row.scrollBy(deltaY, 0), { passive: true });
  byId("for-you").addEventListener("click", () =>
    searchByChip({ view: isForYou() ? "" : "for-you" }),
  );
  byId("plan-day").addEventListener("click", () => searchByChip({ view: isPlan() ? "" : "plan" }));
  watch(({ category }) => {
    const offered = !category || common.includes(category) ? common : [category, ...common];
    fill(byId("categories"), offered.map(chip), byId("for-you"));
    byId("for-you").setAttribute("aria-pressed", isForYou());
    byId("plan-day").setAttribute("aria-pressed", isPlan());
  });
}
