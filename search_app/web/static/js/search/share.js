// A link to the present view. The browser's own position goes in only when the box is ticked.

import { byId } from "../shared/dom.js";
import { copyFrom } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { shownPlan } from "./plan.js";
import { data, link, ownView, state } from "./state.js";

export function setUpSharing() {
  const field = byId("share-link");
  const withLocation = byId("share-location");

  function writeLink() {
    // A link with no start would show the receiver's own surroundings.
    const centre = state.lat ? {} : { ...data.centre, from: t("Town centre") };
    const start = withLocation.checked ? { ...state.located, map: ownView() } : centre;
    field.value = link({ ...start, ...shownPlan() });
  }

  byId("share").addEventListener("click", () => {
    withLocation.checked = false;
    byId("share-choice").hidden = !state.located;
    writeLink();
    byId("share-dialog").showModal();
  });
  withLocation.addEventListener("change", writeLink);
  field.addEventListener("focus", () => field.select());
  byId("copy-link").addEventListener("click", () => copyFrom(field, byId("copy-link").lastChild));
}
