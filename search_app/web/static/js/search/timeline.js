// A day plan as a timeline, and the ways to take it along.

import { apiUrl, download } from "../shared/api.js";
import { byId, h, icon } from "../shared/dom.js";
import { clock, day, distance, duration } from "../shared/format.js";
import { button, note, notice } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { placeRow, unconfirmed } from "./card.js";
import { singleTap } from "./double-tap.js";
import { wayLength } from "./facts.js";
import { drop, keep, plannedStart, planQuestion, planRepairs, swap } from "./plan.js";
import { destination } from "./state.js";
import { toastTrouble } from "./troubles.js";

const MODE_ICONS = { walk: "footprints", bike: "bike", drive: "car" };
const MEALS = { breakfast: t("Breakfast"), lunch: t("Lunch"), dinner: t("Dinner") };

const timeOf = (moment) => clock(moment.slice(11, 16));

function leg({ depart, duration_s, distance_m }, { mode, distance_kind }, whither = (way) => way) {
  const way = whither(`${duration(duration_s)}, ${wayLength(distance_m, distance_kind)}`);
  const text = t("Leave at {time} · {way}", { time: timeOf(depart), way });
  return h("li.way", icon(MODE_ICONS[mode]), text);
}

function choice(text, place, picture, attributes) {
  const names = { "aria-label": `${text}: ${place.name}`, "data-key": `${text} ${place.id}` };
  return h("button.chip", { type: "button", ...names, ...attributes }, icon(picture), text);
}

function stop(place, index) {
  const { id, must, meal, address } = place;
  return placeRow("li.card", place, index, {
    facts: [
      address && h("p.facts", h("span.long", h("span", { dir: "auto" }, address))),
      !place.hours_known && unconfirmed([t("opening hours")]),
    ],
    rest: [
      h(
        "p.travel",
        h("b", timeOf(place.arrive)),
        h("span", t("to {time}", { time: timeOf(place.leave) })),
        meal && h("small", MEALS[meal]),
      ),
      h("p.reason", icon("sparkles"), h("span", place.reason)),
      h(
        "div.actions",
        choice(t("Keep"), place, "star", { "aria-pressed": must, onclick: () => keep(id, !must) }),
        // The focus stays in this turn when another place takes it.
        choice(t("Swap"), place, "repeat", {
          "data-key": `swap ${index}`,
          onclick: singleTap(() => swap(place)),
        }),
        choice(t("Drop"), place, "x", { onclick: singleTap(() => drop(place)) }),
      ),
    ],
  });
}

function save(format) {
  const request = { ...planQuestion(), ...plannedStart(), format };
  download(`plan.${format}`, apiUrl("plan"), request).catch(toastTrouble);
}

export function timeline(plan) {
  const notes = plan.notes.map((text) => note(text));
  if (!plan.features.length) {
    const advice = t("Try another time, a longer day or another start.");
    return [notes, notice("clock", t("Nothing fits this time"), advice, planRepairs())];
  }
  const stops = plan.features.map(({ properties: place }, index) => [
    leg(place.leg, plan),
    stop(place, index),
  ]);
  const last = leg(plan.last_leg, plan, (way) =>
    destination() ? t("{way} to your destination", { way }) : t("{way} back to the start", { way }),
  );
  return [
    h(
      "p.plan-summary",
      h("b", day(plan.start, { weekday: "long", month: "long", day: "numeric" })),
      ` ${timeOf(plan.start)}–${timeOf(plan.end)} · ${distance(plan.distance_m)}`,
    ),
    notes,
    h("ol.cards.timeline", stops, last),
    h(
      "div.actions.plan-actions",
      button(t("Share plan"), () => byId("share").click()),
      button(t("Print"), () => print()),
      button(t("Add to calendar"), () => save("ics")),
      button("GPX", () => save("gpx")),
      planRepairs(),
    ),
  ];
}
