// "Plan my day": its request, and the stops that the visitor keeps and drops.

import { byId } from "../shared/dom.js";
import { button } from "../shared/widgets.js";
import { scene } from "./scene.js";
import { isPlan, refine, start, state, watch } from "./state.js";

// An id may hold any character, so each is escaped before commas part them in the address.
const idsIn = (text) =>
  text
    .split(",")
    .filter(Boolean)
    .map((id) => id.replaceAll("%2C", ",").replaceAll("%25", "%"));
const listed = (ids) => ids.map((id) => id.replaceAll("%", "%25").replaceAll(",", "%2C")).join();

/** It leaves out the visitor's tastes, so that a link gives its receiver the same plan. */
export function planQuestion() {
  const { start: time, minutes, wishes, group, mode, to_lat, to_lon } = state;
  const stops = { must: idsIn(state.must), refuse: idsIn(state.refuse) };
  return { ...start(), start: time, minutes, wishes, group, mode, to_lat, to_lon, ...stops };
}

/** The shown plan's time of setting out, since "now" would be another plan a minute later. */
export const plannedStart = () => (scene.plan ? { start: scene.plan.start.slice(0, 16) } : {});

const keptBut = (id) => idsIn(state.must).filter((each) => each !== id);

export function keep(id, isKept) {
  refine({ ...plannedStart(), must: listed(isKept ? [...keptBut(id), id] : keptBut(id)) });
}

export function drop(id) {
  const refuse = listed([...idsIn(state.refuse), id]);
  refine({ ...plannedStart(), must: listed(keptBut(id)), refuse });
}

export const planRepairs = () => [
  state.must && button("Release kept stops", () => refine({ must: "" })),
  state.refuse && button("Bring back dropped stops", () => refine({ refuse: "" })),
];

export function setUpPlan() {
  watch(() => {
    byId("plan").hidden = !isPlan();
    document.body.classList.toggle("planning", isPlan());
  });
}
