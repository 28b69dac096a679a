// One result in the list.

import { h, icon } from "../shared/dom.js";
import { distance, duration, listed, NOTABLE_GAP_M } from "../shared/format.js";
import { sampleTag } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { kindLine, statusLine } from "./facts.js";
import { thumbs } from "./profile.js";
import { updateScene } from "./scene.js";
import { isForYou, link, update } from "./state.js";
import { origin } from "./understood.js";

const NO_DETOUR_M = 50;
const HERE_DEGREES = 0.0001; // about ten metres

function passage({ text, highlights }) {
  // Highlights count code points, where a JavaScript string counts halves of some.
  const characters = [...text];
  const cuts = [0, ...highlights.flat(), characters.length];
  const pieces = cuts.slice(1).map((end, index) => {
    const piece = characters.slice(cuts[index], end).join("");
    return index % 2 ? h("mark", piece) : piece;
  });
  return h("p.passage", { dir: "auto" }, h("q", pieces));
}

function travel({ duration_s, distance_m, distance_kind, detour_m, street_gap_m }, isHere) {
  const isStraight = distance_kind === "straight_line";
  return (
    distance_m != null &&
    h(
      "p.travel",
      isHere ? h("b", t("Here")) : h("b", isStraight && "~", duration(duration_s)),
      !isHere && h("span", distance(distance_m)),
      !isHere && isStraight && h("small", t("straight line")),
      !isHere &&
        street_gap_m > NOTABLE_GAP_M &&
        h("small", t("then {gap} on foot", { gap: distance(street_gap_m) })),
      detour_m != null &&
        h(
          "small",
          detour_m < NO_DETOUR_M
            ? t("on the way")
            : t("+{way} detour", { way: distance(detour_m) }),
        ),
    )
  );
}

function isAtStart([lon, lat]) {
  return Math.hypot(lat - origin().lat, lon - origin().lon) < HERE_DEGREES;
}

/** A numbered row that opens its place, and points at its pin. */
export function placeRow(selector, place, index, { facts, rest }) {
  const point = () => updateScene({ pointedAt: place.id });
  const leave = () => updateScene({ pointedAt: null });
  const open = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    update({ place: place.id, route: "" });
  };
  const href = link({ place: place.id, route: "" });
  const name = h("a", { href, dir: "auto", "data-key": place.id, onclick: open }, place.name);
  return h(
    selector,
    {
      "data-id": place.id,
      onmouseenter: point,
      onmouseleave: leave,
      onfocusin: point,
      onfocusout: leave,
    },
    h("span.number", { "aria-hidden": true }, index + 1),
    h("div.about", h("h3", name, sampleTag(place)), kindLine(place), facts),
    rest,
  );
}

export const unconfirmed = (what) =>
  h("p.unconfirmed", icon("circle-alert"), t("Not confirmed: {what}", { what: listed(what) }));

export const card = ({ properties: place, geometry }, index) =>
  placeRow("li.card", place, index, {
    facts: [
      statusLine(place, { address: place.address, isListed: true }),
      place.unconfirmed?.length > 0 && unconfirmed(place.unconfirmed),
    ],
    rest: [
      travel(place, isAtStart(geometry.coordinates)),
      place.passage && passage(place.passage),
      isForYou() && place.reason && h("p.reason", icon("sparkles"), h("span", place.reason)),
      isForYou() && h("div.actions", thumbs(place)),
    ],
  });
