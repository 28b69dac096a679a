// The list: a search's results or suggestions, and what to do when there are none.

import { get, post } from "../shared/api.js";
import { byId, fill, h, keyed } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { latest } from "../shared/latest.js";
import { understoodNote } from "../shared/understood.js";
import { button, failure, note, notice, skeleton } from "../shared/widgets.js";
import { card } from "./card.js";
import { offerCategories } from "./filters.js";
import { onProfileChange, ratedPlaces } from "./profile.js";
import { scene, updateScene, watchScene } from "./scene.js";
import * as page from "./state.js";
import { tripOf } from "./understood.js";

const { state, refine } = page;
const container = byId("results");
const heading = byId("count");

function question() {
  if (page.isLanding()) return { suggest: page.landingQuestion() };
  if (!page.isForYou()) return { search: page.searchQuestion() };
  const ids = (verdict) =>
    ratedPlaces().flatMap((each) => (each.verdict === verdict ? each.id : []));
  return { suggest: { ...page.tripQuestion(), like: ids("like"), dislike: ids("dislike") } };
}

const load = ({ search, suggest }, signal) =>
  search
    ? get("search", { ...search, passages: true, facets: true }, signal)
    : post("suggest", suggest, signal);

function nothingFound() {
  const isLimited = Object.keys(page.NO_LIMITS).some((name) => name !== "sort" && state[name]);
  const advice = isLimited
    ? "Your filters or time limit may be too tight."
    : "Try other words, or move your start by clicking the map.";
  return notice(
    "search",
    state.q ? `No “${state.q}” within reach` : "Nothing within reach",
    advice,
    isLimited && button("Remove filters", () => refine(page.NO_LIMITS)),
    state.mode !== "drive" && button("Look further, by car", () => refine({ mode: "drive" })),
    state.q && button("Show what is nearby", () => refine({ q: "" })),
  );
}

function repairs({ status }) {
  const reset = {
    ...page.NO_START,
    ...page.NO_DESTINATION,
    ...page.NO_LIMITS,
    ranker: "",
    mode: "",
  };
  return status < 500 && button("Start over from the centre", () => refine(reset));
}

function moreButton({ features, total = Number.POSITIVE_INFINITY }) {
  const shown = features.length;
  if (shown < state.limit || shown >= Math.min(total, page.MOST_RESULTS)) return null;
  const limit = Math.min(shown + page.PAGE_SIZE, page.MOST_RESULTS);
  const more = button("Show more", () => page.update({ limit }, { replace: true }));
  more.classList.add("more");
  return more;
}

function title({ total, features }) {
  if (!features.length) return "No places";
  if (page.isForYou()) return "Picked for you";
  if (page.isLanding()) return "Worth a visit nearby";
  return `${counted(total, "place")}${page.destination() ? " on the way" : state.q ? "" : " nearby"}`;
}

function list(answer) {
  const { features, searched_for: corrected, notes = [] } = answer;
  return [
    corrected && note("Showing results for ", h("b", corrected)),
    understoodNote(answer),
    notes.map((text) => note(text)),
    features.length ? [h("ol.cards", features.map(card)), moreButton(answer)] : nothingFound(),
  ];
}

// The data set's counts take in places out of reach.
const uncounted = ({ name }) => ({ name });

function show(outcome) {
  const { loading, answer, error, question: asked } = outcome;
  container.setAttribute("aria-busy", Boolean(loading));
  if (loading) {
    // Earlier results stay, dimmed, so that the list does not flash on every change.
    if (!scene.places.length) fill(container, skeleton(5), heading);
    return;
  }
  updateScene({ trip: tripOf(answer) });
  const firstNew = document.activeElement.matches(".more") && answer?.features[scene.places.length];
  heading.textContent = error ? "No results" : title(answer);
  fill(container, error ? failure(outcome, repairs(error)) : list(answer), heading);
  if (firstNew) keyed(container, firstNew.id).focus();
  offerCategories(page.isLanding() ? page.data.categories.map(uncounted) : answer?.categories);
  updateScene({ places: answer?.features ?? [], asked, pointedAt: null });
}

/** Resolves when the first answer is on the page. */
export function setUpResults() {
  const ask = latest(load, show);
  onProfileChange(() => ask(question()));
  watchScene(({ pointedAt }) => {
    if (pointedAt === undefined) return;
    for (const item of container.querySelectorAll(".card")) {
      item.classList.toggle("pointed", item.dataset.id === pointedAt);
    }
  });
  return page.watch(() => ask(question()));
}
