// The filters behind their button.

import { byId, setOptions } from "../shared/dom.js";
import { capitalised } from "../shared/format.js";
import { isForYou, NO_FILTERS, refine, state, watch } from "./state.js";

export function offerCategories(categories = []) {
  const options = categories.map(({ name, count }) => [
    name,
    capitalised(name) + (count ? ` (${count})` : ""),
  ]);
  setOptions(byId("category"), [["", "Any"], ...options], state.category);
}

export function setUpFilters() {
  const toggle = byId("show-filters");

  function show(shown) {
    byId("filters").hidden = !shown;
    toggle.setAttribute("aria-expanded", shown);
  }

  toggle.addEventListener("click", () => show(byId("filters").hidden));
  byId("reset-filters").addEventListener("click", () => refine(NO_FILTERS));
  watch(() => {
    const inUse = Object.keys(NO_FILTERS).filter((name) => state[name]);
    byId("filter-count").textContent = inUse.length || "";
    toggle.hidden = isForYou();
    if (isForYou()) show(false);
  });
}
