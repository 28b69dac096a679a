// The head of "For you": what the visitor has rated, each with a way to take it back.

import { byId, fill, h, icon } from "../shared/dom.js";
import { sampleTag } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { singleTap } from "./double-tap.js";
import { clearProfile, onProfileChange, rate, ratedPlaces } from "./profile.js";
import { isForYou, watch } from "./state.js";

function ratedChip(place) {
  const liked = place.verdict === "like";
  const label = liked
    ? t("Forget that you like {name}", place)
    : t("Forget that you dislike {name}", place);
  return h(
    "li",
    h(
      `button.chip.${place.verdict}`,
      {
        type: "button",
        "aria-label": label,
        onclick: singleTap(() => rate(place, null)),
      },
      icon(liked ? "thumbs-up" : "thumbs-down"),
      h("span.clipped", { dir: "auto" }, place.name),
      sampleTag(place),
      icon("x"),
    ),
  );
}

function show() {
  const places = ratedPlaces();
  byId("tastes").hidden = !isForYou();
  byId("clear-profile").hidden = !places.length;
  byId("tastes-hint").hidden = places.length > 0;
  fill(byId("rated"), places.toReversed().map(ratedChip), byId("tastes-heading"));
}

export function setUpTastes() {
  byId("clear-profile").addEventListener("click", () => {
    clearProfile();
    byId("tastes-heading").focus();
  });
  onProfileChange(show);
  watch(show);
}
