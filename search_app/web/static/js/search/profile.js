// The places that a visitor likes and dislikes. Only this browser stores them.

import { h, icon } from "../shared/dom.js";
import { recall, remember } from "../shared/storage.js";
import { t } from "../shared/words.js";
import { singleTap } from "./double-tap.js";
import { data } from "./state.js";
import { toast } from "./toast.js";

const VERSION = 1;
const MOST_PLACES = 200;
const listeners = [];
const key = () => `profile.${data.name}`;
let places;

/** `{ id, name, sample, verdict }` for each rated place, oldest first. */
export function ratedPlaces() {
  if (!places) {
    const stored = recall(key());
    places = stored?.version === VERSION ? stored.places : [];
  }
  return places;
}

/** The visitor's tastes, as a request gives them. */
export function tastes() {
  const ids = (verdict) =>
    ratedPlaces().flatMap((each) => (each.verdict === verdict ? each.id : []));
  return { like: ids("like"), dislike: ids("dislike") };
}

export const onProfileChange = (listener) => listeners.push(listener);

function changed() {
  for (const thumb of document.querySelectorAll("[data-verdict]")) press(thumb);
  for (const listener of listeners) listener();
}

function store(next) {
  places = next.slice(-MOST_PLACES);
  remember(key(), places.length ? { version: VERSION, places } : null);
  changed();
}

function storeUndoably(next, text) {
  const before = ratedPlaces();
  store(next);
  toast(text, () => store(before));
}

export const clearProfile = () => storeUndoably([], t("Your tastes are cleared."));

export const forget = (ids) => store(ratedPlaces().filter(({ id }) => !ids.includes(id)));

function told(verdict, place) {
  if (!verdict) return t("Forgotten: {name}", place);
  return verdict === "like" ? t("Liked: {name}", place) : t("Not for you: {name}", place);
}

/** A null verdict forgets the place. */
export function rate({ id, name, sample }, verdict) {
  const others = ratedPlaces().filter((place) => place.id !== id);
  const next = verdict ? [...others, { id, name, sample, verdict }] : others;
  storeUndoably(next, told(verdict, { name }));
}

const verdictOn = (id) => ratedPlaces().find((place) => place.id === id)?.verdict;

function press(thumb) {
  thumb.setAttribute("aria-pressed", verdictOn(thumb.dataset.place) === thumb.dataset.verdict);
  return thumb;
}

export function thumbs(place) {
  const thumb = (verdict, text, picture) =>
    press(
      h(
        "button.chip",
        {
          type: "button",
          "aria-label": `${text}: ${place.name}`,
          "data-key": `${verdict} ${place.id}`,
          "data-place": place.id,
          "data-verdict": verdict,
          onclick: singleTap(() => rate(place, verdictOn(place.id) === verdict ? null : verdict)),
        },
        icon(picture),
        text,
      ),
    );
  return [thumb("like", t("Like"), "thumbs-up"), thumb("dislike", t("Not for me"), "thumbs-down")];
}

// Another tab may have rated a place, which the next rating here must not erase.
addEventListener("storage", () => {
  places = undefined;
  changed();
});
