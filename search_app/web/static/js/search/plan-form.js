// The form above a plan.

import { byId } from "../shared/dom.js";
import { plannedStart } from "./plan.js";
import { watchScene } from "./scene.js";
import { isPlan, refine, state, watch } from "./state.js";
import { watchControls } from "./understood.js";

const MORNING = "10:00";
const DAY_MS = 86_400_000;
const isShortWindow = matchMedia("(max-height: 500px)");

/** By the place's own clocks, as the plan's times are. */
function nextMorning(moment) {
  const [date, time] = moment.split("T");
  const day = new Date(Date.parse(date) + (time < MORNING ? 0 : DAY_MS));
  return `${day.toISOString().slice(0, 10)}T${MORNING}`;
}

export function setUpPlan() {
  const [field, morning] = [byId("plan-start"), byId("plan-morning")];
  watch(() => {
    byId("plan").hidden = !isPlan();
    document.body.classList.toggle("planning", isPlan());
  });
  // With no time chosen the plan is for now, which may be no time for an outing.
  watchControls(() => {
    const now = isPlan() && !state.start && plannedStart().start;
    morning.hidden = !now;
    if (now && document.activeElement !== field) field.value = now;
  });
  morning.addEventListener("click", () => {
    refine({ start: nextMorning(plannedStart().start) });
    byId("count").focus({ preventScroll: true });
  });

  // On a phone held sideways, the form would leave no room for the stops.
  let isNew = true;
  watchScene(({ places }) => {
    if (!places) return;
    if (isNew && isPlan() && isShortWindow.matches)
      byId("count").closest("section").scrollIntoView();
    isNew = !isPlan();
  });
}
