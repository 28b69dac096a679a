// The filters behind their button.

import { byId, setOptions } from "../shared/dom.js";
import { numeral } from "../shared/format.js";
import { t } from "../shared/words.js";
import { categoryLabel, data, isForYou, isPlan, NO_FILTERS, state } from "./state.js";
import { overrule, watchControls } from "./understood.js";

export function offerCategories(categories = []) {
  const options = categories.map(({ name, label, count }) => [
    name,
    count ? `${label} (${numeral(count)})` : label,
  ]);
  setOptions(byId("category"), [["", t("Any")], ...options], state.category, categoryLabel);
}

export function setUpFilters() {
  const toggle = byId("show-filters");

  function show(shown) {
    byId("filters").hidden = !shown;
    toggle.setAttribute("aria-expanded", shown);
  }

  toggle.addEventListener("click", () => show(byId("filters").hidden));
  byId("reset-filters").addEventListener("click", () => overrule(NO_FILTERS));
  const features = data.feature_counts.map(({ name, label }) => [name, label]);
  watchControls((shown) => {
    setOptions(byId("feature"), [["", t("Any")], ...features], shown.feature);
    hideUnserved({ ...data.field_counts, features: features.length });
    const inUse = Object.keys(NO_FILTERS).filter((name) => shown[name]);
    byId("filter-count").textContent = inUse.length || "";
    toggle.hidden = isForYou() || isPlan();
    if (toggle.hidden) show(false);
  });
}

/** A control that needs a fact that no place has could only empty the list. One in use stays. */
function hideUnserved(counts) {
  for (const element of document.querySelectorAll("[data-needs]")) {
    const control = element.querySelector("[name]");
    const isInUse = control ? state[control.name] : element.selected;
    element.hidden = !counts[element.dataset.needs] && !isInUse;
  }
}
