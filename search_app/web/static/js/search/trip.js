// Where the visitor starts, and where they are heading.

import { get } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { fullName } from "../shared/format.js";
import { latest } from "../shared/latest.js";
import { t } from "../shared/words.js";
import { combobox, completions } from "./combobox.js";
import { isCovered } from "./locate.js";
import { scene, watchScene } from "./scene.js";
import { destination, isForYou, NO_DESTINATION, NO_START, refine, state, watch } from "./state.js";
import { toast } from "./toast.js";
import { toastTrouble } from "./troubles.js";
import { overrule } from "./understood.js";

const KINDS = ["address", "street", "district", "place"];
const degrees = (value) => value.toFixed(5);

export function stopAt({ geometry, properties }) {
  const [lon, lat] = geometry.coordinates;
  return { lat, lon, name: fullName(properties) };
}

const startAt = ({ lat, lon, name = "" }) => ({
  ...NO_START,
  lat: degrees(lat),
  lon: degrees(lon),
  from: name,
});

export const setStart = (stop) => overrule(startAt(stop));

/** The start and mode that the words asked for, as the fields that keep them without the words. */
export function spokenTrip() {
  const { start, mode, q } = scene.trip;
  return q === state.q ? { ...(start && startAt(start)), ...(mode && { mode }) } : {};
}

export function setDestination({ lat, lon, name = "" }) {
  const view = isForYou() ? "" : state.view;
  overrule({ to_lat: degrees(lat), to_lon: degrees(lon), to: name, view });
}

/** A point with its address, if it has one. Null if the map does not cover it. */
export async function stopOnMap(position) {
  const [covered, found] = await Promise.all([
    isCovered(position),
    get("reverse", position).catch(() => null),
  ]);
  return covered ? { ...position, name: found?.features[0]?.properties.name ?? "" } : null;
}

function startName() {
  if (scene.trip.start) return scene.trip.start.name;
  if (state.lat) return state.from || t("Pin on the map");
  return state.located ? t("My location") : t("Town centre");
}

/** The whole name, or the only one that starts so. Anything else may be a look-alike. */
function isSurelyMeant(features) {
  const { match, note } = features[0].properties;
  return match === "whole" || (features.length === 1 && match === "part" && !note);
}

function stopField(input, currentName, set) {
  let isEdited = false;
  let shownName;
  const showName = () => {
    isEdited = false;
    input.value = currentName();
  };
  const choose = (feature) => {
    set(stopAt(feature));
    showName();
  };
  const lookUp = latest(
    ({ text }, signal) => completions(text, KINDS, signal),
    ({ question, answer, error }) => {
      if (error) toastTrouble(error);
      else if (answer?.length && isSurelyMeant(answer)) choose(answer[0]);
      else if (answer?.length) askWhich(question.text, answer);
      else if (answer)
        toast(
          t("Found no “{words}”. Try a street name, or click the map.", { words: question.text }),
        );
    },
  );

  function askWhich(text, features) {
    input.focus();
    input.value = text;
    offer(features);
  }

  function submit(text) {
    isEdited = false;
    const [, lat, lon] = text.match(/^(-?\d+\.\d+)[,;\s]+(-?\d+\.\d+)$/) ?? [];
    if (lat) choose({ geometry: { coordinates: [Number(lon), Number(lat)] }, properties: {} });
    else if (text && text !== currentName()) lookUp({ text, at: Date.now() });
  }

  const offer = combobox(input, { kinds: KINDS, choose, submit });
  input.addEventListener("focus", () => input.select());
  input.addEventListener("input", () => {
    isEdited = true;
  });
  input.addEventListener("blur", () => {
    if (document.activeElement === input) return; // Only the window lost the focus.
    // Moving on to another control means the text as much as Enter does.
    if (isEdited) submit(input.value.trim());
    showName();
  });

  function follow() {
    if (currentName() === shownName) return;
    shownName = currentName();
    lookUp(null);
    if (!isEdited) showName();
  }
  watch(follow);
  watchScene(follow);
}

export function setUpTrip() {
  const destinationName = () => (destination() ? state.to || t("Pin on the map") : "");
  stopField(byId("start"), startName, setStart);
  stopField(byId("destination"), destinationName, setDestination);

  function showDestination(shown) {
    byId("destination-row").hidden = !shown || isForYou();
    byId("add-destination").hidden = shown || isForYou();
  }

  byId("add-destination").addEventListener("click", () => {
    showDestination(true);
    byId("destination").focus();
  });
  byId("remove-destination").addEventListener("click", () => {
    refine(NO_DESTINATION);
    byId("add-destination").focus();
  });
  const isBeingTyped = () => document.activeElement === byId("destination");
  watch(() => showDestination(Boolean(destination()) || isBeingTyped()));
}
