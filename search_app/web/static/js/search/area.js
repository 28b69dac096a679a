// Searching where the visitor has moved the map to.

import { byId } from "../shared/dom.js";
import { t } from "../shared/words.js";
import { scene, watchScene } from "./scene.js";
import { isPlan, NO_START, ownView, state, viewing, watch } from "./state.js";
import { overrule } from "./understood.js";

/** A start that the visitor has moved out of sight gives way to the middle of the map. */
export function startInView() {
  if (!scene.area || scene.area.holdsStart) return {};
  return { ...NO_START, ...scene.area.middle, from: t("Middle of the map") };
}

export function setUpAreaSearch() {
  const button = byId("search-area");
  const offer = () => {
    button.hidden =
      !scene.area || scene.area.bbox === state.bbox || Boolean(state.place) || isPlan();
  };
  button.addEventListener("click", () => {
    const moved = { ...startInView(), bbox: scene.area.bbox };
    overrule({ ...moved, ...viewing(ownView(), state.located && scene.area.holdsStart) });
    byId("count").focus({ preventScroll: true });
  });
  watch(offer);
  watchScene(offer);
}
