// A day plan as a timeline, and the ways to take it along.

import { apiUrl, download } from "../shared/api.js";
import { byId, h, icon } from "../shared/dom.js";
import { capitalised, distance, duration } from "../shared/format.js";
import { button, note, notice } from "../shared/widgets.js";
import { placeRow, unconfirmed } from "./card.js";
import { singleTap } from "./double-tap.js";
import { drop, keep, plannedStart, planQuestion, planRepairs, swap } from "./plan.js";
import { destination } from "./state.js";
import { toastTrouble } from "./troubles.js";

const MODE_ICONS = { walk: "footprints", bike: "bike", drive: "car" };

// Times come by the place's own clocks, which a Date would turn into the visitor's.
const clock = (moment) => moment.slice(11, 16);
const day = (moment) =>
  new Date(moment.slice(0, 10)).toLocaleDateString("en", {
    weekday: "long",
    month: "long",
    day: "numeric",
    timeZone: "UTC",
  });

function leg({ depart, duration_s, distance_m }, { mode, distance_kind }, ending = "") {
  const length = distance(distance_m) + (distance_kind === "street" ? "" : " in a straight line");
  const text = `Leave at ${clock(depart)} · ${duration(duration_s)}, ${length}${ending}`;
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
      !place.hours_known && unconfirmed(["opening hours"]),
    ],
    rest: [
      h(
        "p.travel",
        h("b", clock(place.arrive)),
        h("span", `to ${clock(place.leave)}`),
        meal && h("small", capitalised(meal)),
      ),
      h("p.reason", icon("sparkles"), h("span", place.reason)),
      h(
        "div.actions",
        choice("Keep", place, "star", { "aria-pressed": must, onclick: () => keep(id, !must) }),
        // The focus stays in this turn when another place takes it.
        choice("Swap", place, "repeat", {
          "data-key": `swap ${index}`,
          onclick: singleTap(() => swap(place)),
        }),
        choice("Drop", place, "x", { onclick: singleTap(() => drop(place)) }),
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
    const advice = "Try another time, a longer day or another start.";
    return [notes, notice("clock", "Nothing fits this time", advice, planRepairs())];
  }
  const stops = plan.features.map(({ properties: place }, index) => [
    leg(place.leg, plan),
    stop(place, index),
  ]);
  const last = leg(
    plan.last_leg,
    plan,
    destination() ? " to your destination" : " back to the start",
  );
  return [
    h(
      "p.plan-summary",
      h("b", day(plan.start)),
      ` ${clock(plan.start)}–${clock(plan.end)} · ${distance(plan.distance_m)}`,
    ),
    notes,
    h("ol.cards.timeline", stops, last),
    h(
      "div.actions.plan-actions",
      button("Share plan", () => byId("share").click()),
      button("Print", () => print()),
      button("Add to calendar", () => save("ics")),
      button("GPX", () => save("gpx")),
      planRepairs(),
    ),
  ];
}
