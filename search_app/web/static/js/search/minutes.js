// The minutes slider, and the area that it puts within reach.

import { get } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { latest } from "../shared/latest.js";
import { t } from "../shared/words.js";
import { updateScene } from "./scene.js";
import { isPlan } from "./state.js";
import { origin, overrule, watchControls } from "./understood.js";

const STOPS = [2, 3, 5, 7, 10, 15, 20, 30, 45, 60];

export function setUpMinutes() {
  const slider = byId("minutes");

  slider.max = STOPS.length;

  function describe(minutes) {
    const text = minutes
      ? t("Within {minutes} min", { minutes: Number(minutes) })
      : t("No time limit");
    byId("minutes-text").textContent = text;
    slider.setAttribute("aria-valuetext", text);
    slider.style.setProperty("--filled", `${(100 * slider.value) / slider.max}%`);
  }

  const shade = latest(
    (question, signal) => get("reach", question, signal),
    ({ loading, answer }) => loading || updateScene({ outline: answer?.features[0] ?? null }),
  );

  slider.addEventListener("input", () => describe(STOPS[slider.value]));
  slider.addEventListener("change", () => overrule({ max_minutes: STOPS[slider.value] ?? "" }));
  // This also runs with each answer, so shading that failed comes back with the list.
  watchControls(({ max_minutes, mode }) => {
    const stop = max_minutes ? STOPS.findIndex((minutes) => minutes >= max_minutes) : -1;
    slider.value = stop < 0 ? STOPS.length : stop;
    describe(max_minutes);
    const { lat, lon } = origin();
    shade(max_minutes && !isPlan() ? { lat, lon, mode, max_minutes } : null);
  });
}
