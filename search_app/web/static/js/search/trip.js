// Where the visitor starts, and where they are heading.

import { byId } from "../shared/dom.js";
import { latest } from "../shared/latest.js";
import { combobox, completions } from "./combobox.js";
import { destination, isForYou, NO_DESTINATION, NO_START, refine, state, watch } from "./state.js";
import { toast } from "./toast.js";

const KINDS = ["address", "street", "district", "place"];
const degrees = (value) => value.toFixed(5);

export function stopAt({ geometry, properties: { name, sample } }) {
  const [lon, lat] = geometry.coordinates;
  return { lat, lon, name: sample ? `${name} (sample)` : name };
}

export function setStart({ lat, lon, name = "" }) {
  refine({ ...NO_START, lat: degrees(lat), lon: degrees(lon), from: name });
}

export function setDestination({ lat, lon, name = "" }) {
  refine({ to_lat: degrees(lat), to_lon: degrees(lon), to: name, view: "" });
}

function startName() {
  if (state.lat) return state.from || "Pin on the map";
  return state.located ? "My location" : "Town centre";
}

/** The whole name, or the only one that starts so. Anything else may be a look-alike. */
function isSurelyMeant(features) {
  const { match, note } = features[0].properties;
  return match === "whole" || (features.length === 1 && match === "part" && !note);
}

function stopField(input, currentName, set) {
  const showName = () => {
    input.value = currentName();
  };
  const choose = (feature) => {
    set(stopAt(feature));
    showName();
  };
  const lookUp = latest(
    ({ text }, signal) => completions(text, KINDS, signal),
    ({ question, answer, error }) => {
      if (error) toast(error.message);
      else if (answer?.length && isSurelyMeant(answer)) choose(answer[0]);
      else if (answer?.length) askWhich(question.text, answer);
      else if (answer) toast(`Found no “${question.text}”. Try a street name, or click the map.`);
    },
  );

  function askWhich(text, features) {
    input.focus();
    input.value = text;
    offer(features);
  }

  function submit(text) {
    const [, lat, lon] = text.match(/^(-?\d+\.\d+)[,;\s]+(-?\d+\.\d+)$/) ?? [];
    if (lat) set({ lat: Number(lat), lon: Number(lon) });
    else if (text && text !== currentName()) lookUp({ text, at: Date.now() });
  }

  const offer = combobox(input, { kinds: KINDS, choose, submit });
  input.addEventListener("focus", () => input.select());
  input.addEventListener("blur", showName);
  watch(() => {
    lookUp(null);
    showName();
  });
}

export function setUpTrip() {
  const destinationName = () => (destination() ? state.to || "Pin on the map" : "");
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
  watch(() => showDestination(Boolean(destination())));
}
