// The visitors' page: starts each part, the map last.

import { setUpPlace } from "../place/panel.js";
import { bindControls } from "../shared/address-bar.js";
import { byId } from "../shared/dom.js";
import { dataSet } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { setUpAreaSearch } from "./area.js";
import { setUpFilters } from "./filters.js";
import { setUpLocation } from "./locate.js";
import { setUpMinutes } from "./minutes.js";
import { setUpPlan } from "./plan-form.js";
import { setUpResults } from "./results.js";
import { setUpChips, setUpSearchBox } from "./search-box.js";
import { setUpSharing } from "./share.js";
import { setUpSheet } from "./sheet.js";
import { data, link, state, update, watch } from "./state.js";
import { setUpTastes } from "./tastes.js";
import { setUpTrip } from "./trip.js";
import { overrule, watchControls } from "./understood.js";

const MAP_HOLD_MS = 1000;

function setUpShortcuts() {
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input[type=text], select")) return;
    event.preventDefault();
    byId("query").focus();
    byId("query").select();
  });
}

function showUnavailable() {
  byId("count").textContent = t("Search is unavailable");
  document.body.classList.add("unavailable");
}

function describeData() {
  const samples = t("Those marked Sample are invented, with model-written reviews.");
  const size = t("This map holds {count} places.", { count: data.places });
  byId("about-data").textContent = data.has_samples ? `${size} ${samples}` : size;
}

/** Another language shows the same view. */
function linkLanguages() {
  for (const other of byId("languages").children) other.href = link({ lang: other.hreflang });
}

setUpSearchBox();
setUpSharing();
setUpShortcuts();
watch(linkLanguages);
bindControls(watchControls, overrule);
// After a reload, the position that the tab's history holds may be far behind the visitor.
if (state.located) update({ located: null, privateMap: null }, { replace: true });
Object.assign(data, await dataSet(byId("results"), showUnavailable));
document.body.classList.remove("unavailable");

const firstAnswer = setUpResults();
setUpPlace();
setUpChips();
setUpTrip();
setUpMinutes();
setUpFilters();
setUpTastes();
setUpPlan();
setUpAreaSearch();
setUpSheet();
setUpLocation();
describeData();

// The map library is a megabyte of script, and would hold up the first results.
await Promise.race([firstAnswer, new Promise((resolve) => setTimeout(resolve, MAP_HOLD_MS))]);
(await import("../map/search-map.js")).showMap();
