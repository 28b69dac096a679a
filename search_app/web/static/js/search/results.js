// The list: a search's results or suggestions, and what to do when there are none.

import { get, isRefusal, post } from "../shared/api.js";
import { byId, fill, h, keyed } from "../shared/dom.js";
import { listed } from "../shared/format.js";
import { latest } from "../shared/latest.js";
import { button, note, notice, skeleton } from "../shared/widgets.js";
import { t, tPieces } from "../shared/words.js";
import { card } from "./card.js";
import { offerCategories } from "./filters.js";
import { planQuestion, planRepairs } from "./plan.js";
import { forget, onProfileChange, ratedPlaces, tastes } from "./profile.js";
import { scene, updateScene, watchScene } from "./scene.js";
import * as page from "./state.js";
import { timeline } from "./timeline.js";
import { trouble } from "./troubles.js";
import { overrule, tripOf, understoodChips } from "./understood.js";

const { state, refine } = page;
const container = byId("results");
const heading = byId("count");

function question() {
  if (page.isPlan()) return { plan: planQuestion() };
  if (page.isLanding()) return { suggest: page.landingQuestion() };
  if (!page.isForYou()) return { search: page.searchQuestion() };
  return { suggest: { ...page.tripQuestion(), ...tastes() } };
}

function load({ search, suggest, plan }, signal) {
  if (search) return get("search", { ...search, passages: true, facets: true }, signal);
  return plan ? post("plan", plan, signal) : post("suggest", suggest, signal);
}

function nothingFound() {
  const isLimited = Object.keys(page.NO_LIMITS).some((name) => name !== "sort" && state[name]);
  const advice = isLimited
    ? t("Your filters or time limit may be too tight.")
    : t("Try other words, or move your start by clicking the map.");
  return notice(
    "search",
    state.q ? t("No “{words}” within reach", { words: state.q }) : t("Nothing within reach"),
    advice,
    isLimited && button(t("Remove filters"), () => overrule(page.NO_LIMITS)),
    state.mode !== "drive" && button(t("Look further, by car"), () => overrule({ mode: "drive" })),
    state.q && button(t("Show what is nearby"), () => refine({ q: "" })),
  );
}

function repairs(error) {
  if (!isRefusal(error)) return null;
  const reset = {
    ...page.NO_START,
    ...page.NO_DESTINATION,
    ...page.NO_LIMITS,
    ...page.NO_PLAN,
    ranker: "",
    mode: "",
  };
  return [
    page.isPlan() && planRepairs(),
    page.destination() && button(t("Remove the destination"), () => refine(page.NO_DESTINATION)),
    button(t("Start over from the centre"), () => refine(reset)),
  ];
}

function moreButton({ features, total = Number.POSITIVE_INFINITY }) {
  const shown = features.length;
  if (shown < state.limit || shown >= total) return null;
  if (shown >= page.MOST_RESULTS) {
    return note(
      t("These are the first {count}. Add words or filters, or move the map, for others.", {
        count: shown,
      }),
    );
  }
  const limit = Math.min(shown + page.PAGE_SIZE, page.MOST_RESULTS);
  const more = button(t("Show more"), () => page.update({ limit }, { replace: true }));
  more.classList.add("more");
  return more;
}

function title({ total: count, features }) {
  if (!features.length) return t("No places");
  if (page.isPlan()) return t("Your day: {count} stops", { count: features.length });
  if (page.isForYou()) return t("Picked for you");
  if (page.isLanding()) return t("Worth a visit nearby");
  if (page.destination()) return t("{count} places on the way", { count });
  return state.q ? t("{count} places", { count }) : t("{count} places nearby", { count });
}

function unlisted({ unknown_ids: ids = [] }) {
  const names = ratedPlaces().flatMap(({ id, name }) => (ids.includes(id) ? name : []));
  const action = h(
    "button.text-button",
    { type: "button", onclick: () => forget(ids) },
    t("Forget"),
  );
  return (
    names.length > 0 &&
    note(t("No longer listed, so not counted: {names}", { names: listed(names) }), action)
  );
}

function list(answer) {
  const { features, searched_for: corrected, notes = [] } = answer;
  return [
    corrected &&
      note(tPieces("Showing results for {words}", { words: h("b", { dir: "auto" }, corrected) })),
    understoodChips(),
    unlisted(answer),
    notes.map((text) => note(text)),
    features.length ? [h("ol.cards", features.map(card)), moreButton(answer)] : nothingFound(),
  ];
}

// The data set's counts take in places out of reach.
const uncounted = ({ name, label }) => ({ name, label });

/** If the card with the focus has left the list, the one in its position takes it. */
function redraw(content) {
  const cards = () => [...container.querySelectorAll(".card")];
  const position = cards().findIndex((each) => each.contains(document.activeElement));
  fill(container, content, heading);
  if (position < 0 || document.activeElement !== heading) return;
  (cards()[position] ?? cards().at(-1))?.querySelector("a").focus({ preventScroll: true });
}

function show(outcome) {
  const { loading, answer, error, question: asked } = outcome;
  container.setAttribute("aria-busy", Boolean(loading));
  if (loading) {
    // Earlier results stay, dimmed, so that the list does not flash on every change.
    if (!scene.places.length) fill(container, skeleton(5), heading);
    return;
  }
  updateScene({ trip: tripOf(answer, asked.search), plan: asked.plan ? answer : null });
  const firstNew = document.activeElement.matches(".more") && answer?.features[scene.places.length];
  heading.textContent = error ? t("No results") : title(answer);
  const content = () => (asked.plan ? [unlisted(answer), timeline(answer)] : list(answer));
  redraw(error ? trouble(outcome, repairs(error)) : content());
  if (firstNew) keyed(container, firstNew.id).focus();
  offerCategories(page.isLanding() ? page.data.categories.map(uncounted) : answer?.categories);
  updateScene({ places: answer?.features ?? [], asked, pointedAt: null });
}

/** Resolves when the first answer is on the page. */
export function setUpResults() {
  const ask = latest(load, show);
  // A place that turns out to be gone shows that the list is out of date.
  const refresh = () => ask({ ...question(), gone: scene.gone });
  onProfileChange(refresh);
  watchScene(({ pointedAt, gone }) => {
    if (gone?.length) refresh();
    if (pointedAt === undefined) return;
    for (const item of container.querySelectorAll(".card")) {
      item.classList.toggle("pointed", item.dataset.id === pointedAt);
    }
  });
  return page.watch(refresh);
}
