// The panel of one place, which takes the list's room while it is open.

import { scene, updateScene, watchScene } from "../search/scene.js";
import { state, update, watch } from "../search/state.js";
import { trouble } from "../search/troubles.js";
import { get } from "../shared/api.js";
import { byId, fill, keyed } from "../shared/dom.js";
import { fullName } from "../shared/format.js";
import { latest } from "../shared/latest.js";
import { sampleTag, skeleton } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { details, summary } from "./details.js";
import { setUpDirections } from "./directions.js";
import { setUpRank } from "./rank.js";
import { FIRST_REVIEWS, opinions, placePath, reviews } from "./reviews.js";

const heading = byId("place-name");

function show(outcome) {
  const { question: id, answer, error } = outcome;
  // The list already knows enough for the panel's head, so that shows at once.
  const listed = scene.places.find((each) => each.id === id);
  const isDeleted = error?.code === "unknown_place";
  const feature = isDeleted ? null : (answer?.features[0] ?? listed ?? null);
  // A place that was merged with another answers under its new id.
  if (answer && feature.id !== id) return update({ place: feature.id }, { replace: true });
  const place = feature?.properties;
  const unnamed = error ? t("Place not available") : t("Loading…");
  fill(heading, place ? [place.name, sampleTag(place)] : unnamed);
  heading.title = place?.name ?? "";
  const waiting = () => (error ? trouble(outcome) : id && skeleton(3));
  fill(byId("place-details"), answer ? [opinions(place), details(place)] : waiting(), heading);
  fill(byId("place-reviews"), answer && reviews(place), heading);
  byId("place-way").hidden = !feature;
  updateScene({ chosen: feature });
  const isGone = isDeleted || place?.closed;
  if (isGone && !scene.gone.includes(id)) updateScene({ gone: [...scene.gone, id] });
  showTitle();
}

/** It depends on the list too, which may arrive after a place that a link names. */
function showSummary() {
  const place = scene.chosen?.properties;
  const listed = scene.places.find(({ id }) => id === place?.id);
  fill(byId("place-summary"), place && summary(place, listed?.properties), heading);
}

function showTitle() {
  const place = scene.chosen?.properties;
  const subject = place ? fullName(place) : state.q;
  const { title } = document.documentElement.dataset;
  document.title = subject ? `${subject} · ${title}` : title;
}

/** Swaps list and panel, and takes the scroll position and the focus along. */
function swapper() {
  const scroller = byId("scroller");
  let open = "";
  let listScroll = 0;
  let listSubject;
  return ({ place, q, category, view }) => {
    const subject = JSON.stringify([q, category, view]);
    if (!open) listScroll = scroller.scrollTop;
    if (subject !== listSubject) listScroll = 0;
    listSubject = subject;
    const hadFocus = byId("place").contains(document.activeElement);
    byId("place").hidden = !place;
    byId("browse").hidden = Boolean(place);
    if (!place || place !== open) scroller.scrollTop = place ? 0 : listScroll;
    if (place && place !== open) heading.focus({ preventScroll: true });
    if (!place && hadFocus) (keyed(byId("results"), open) ?? byId("count")).focus();
    open = place;
  };
}

export function setUpPlace() {
  const ask = latest((id, signal) => get(placePath(id), { limit: FIRST_REVIEWS }, signal), show);
  const close = () => update({ place: "", route: "" });
  byId("close-place").addEventListener("click", close);
  addEventListener("keydown", (event) => {
    const isTaken = event.defaultPrevented || byId("share-dialog").open;
    if (event.key === "Escape" && state.place && !isTaken) close();
  });
  watchScene((changes) => ("chosen" in changes || "places" in changes) && showSummary());
  watch(swapper());
  watch(({ place }) => {
    ask(place || null);
    showTitle();
  });
  setUpDirections();
  setUpRank();
}
