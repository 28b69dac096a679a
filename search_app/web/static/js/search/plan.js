// "Plan my day": its request, and the stops that the visitor keeps, drops and swaps.

import { post } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { button } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { tastes } from "./profile.js";
import { scene } from "./scene.js";
import { link, refine, start, state } from "./state.js";
import { toast } from "./toast.js";
import { toastTrouble } from "./troubles.js";

const MOST_KEPT = 12;

// An id may hold any character, so each is escaped before commas part them in the address.
const idsIn = (text) =>
  text
    .split(",")
    .filter(Boolean)
    .map((id) => id.replaceAll("%2C", ",").replaceAll("%25", "%"));
const listed = (ids) => ids.map((id) => id.replaceAll("%", "%25").replaceAll(",", "%2C")).join();

export function planQuestion() {
  const { start: time, minutes, wishes, group, mode, to_lat, to_lon } = state;
  const ids = { must: idsIn(state.must), refuse: idsIn(state.refuse), stops: idsIn(state.stops) };
  const day = { start: time, minutes, wishes, group, mode, to_lat, to_lon };
  return { ...start(), ...day, ...ids, ...tastes() };
}

/** The shown plan's time of setting out, since "now" would be another plan a minute later. */
export const plannedStart = () => (scene.plan ? { start: scene.plan.start.slice(0, 16) } : {});

// A stop that was just dropped is still shown until the answer comes.
const stopsOf = (plan) =>
  plan.features.flatMap(({ id }) => (idsIn(state.refuse).includes(id) ? [] : id));
const but = (text, id) => listed(idsIn(text).filter((each) => each !== id));
const and = (text, id) => listed([...idsIn(but(text, id)), id]);

/** The shown plan as a link holds it: by its stops, so that the visitor's tastes need not go in. */
export const shownPlan = () =>
  scene.plan ? { ...plannedStart(), stops: listed(stopsOf(scene.plan)) } : {};

/** Keeping a stop changes nothing else. It matters once the day is planned again. */
export function keep(id, isKept) {
  if (isKept && idsIn(state.must).length >= MOST_KEPT) {
    return toast(t("Up to {count} stops can be kept.", { count: MOST_KEPT }));
  }
  refine({ ...shownPlan(), must: (isKept ? and : but)(state.must, id) });
}

const refusing = (id) => ({ must: but(state.must, id), refuse: and(state.refuse, id) });

function changeUndoably(changes, text) {
  const before = { ...shownPlan(), must: state.must, refuse: state.refuse };
  refine({ ...plannedStart(), ...changes });
  toast(text, () => refine(before));
}

export function drop({ id, name }) {
  changeUndoably(
    { ...refusing(id), stops: but(shownPlan().stops, id) },
    t("Dropped: {name}", { name }),
  );
}

export async function swap({ id, name }) {
  const asked = link();
  const swapping = { stops: stopsOf(scene.plan), swap: id, must: idsIn(but(state.must, id)) };
  byId("results").setAttribute("aria-busy", true);
  const next = await post("plan", { ...planQuestion(), ...plannedStart(), ...swapping }).catch(
    toastTrouble,
  );
  byId("results").setAttribute("aria-busy", false);
  if (next && link() === asked)
    changeUndoably(
      { ...refusing(id), stops: listed(stopsOf(next)) },
      t("Swapped: {name}", { name }),
    );
}

export const planRepairs = () => [
  state.stops && button(t("Plan again"), () => refine({})),
  state.must && button(t("Release kept stops"), () => refine({ must: "" })),
  state.refuse && button(t("Bring back dropped stops"), () => refine({ refuse: "" })),
];
