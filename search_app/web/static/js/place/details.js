// What a place is, and its address, hours and website.

import { unconfirmed } from "../search/card.js";
import { kindLine, statusLine } from "../search/facts.js";
import { thumbs } from "../search/profile.js";
import { h, icon } from "../shared/dom.js";
import { note } from "../shared/widgets.js";
import { hours } from "./hours.js";

const BY_SA = "https://creativecommons.org/licenses/by-sa/4.0/";
const WHEELCHAIR = {
  yes: "Wheelchair accessible",
  limited: "Partly wheelchair accessible",
  no: "Not wheelchair accessible",
};

/** `match` is the place as the list has it, if it is there. */
export const summary = (place, match) => [
  kindLine(place, 4),
  statusLine({ ...match, ...place }, { isListed: Boolean(match) }),
  match?.unconfirmed?.length > 0 && unconfirmed(match.unconfirmed),
  place.description && h("p.description", { dir: "auto" }, place.description),
  credit(place, "From", ["description"]),
  place.sample && note("An invented venue with model-written reviews. It does not exist."),
  h("div.actions", thumbs(place)),
];

/** A link only for a web address. Anything else, such as `javascript:`, stays text. */
function website(text) {
  const address = /^[\w-]+(\.[\w-]+)+(\/|$)/.test(text) ? `https://${text}` : text;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return h("span", text);
  const { href, hostname } = new URL(address);
  const attributes = { href, target: "_blank", rel: "noopener noreferrer nofollow" };
  return h("a", attributes, hostname.replace(/^www\./, ""));
}

/** Names the page that some of these fields came from, and the licence that asks for it. */
function credit(place, lead, fields) {
  const found = place.credits?.find(({ field }) => fields.includes(field));
  if (!found) return null;
  const source = found.url ? website(found.url) : "the place’s own page";
  const terms = { href: BY_SA, target: "_blank", rel: "noopener noreferrer license" };
  const licence = found.licence ? [", shortened, under ", h("a", terms, found.licence)] : [];
  return h("p.quiet.credit", `${lead} `, source, ...licence);
}

function phone(text) {
  const number = text.replace(/\(0\)|[a-z].*/gi, "").replace(/[^\d+]/g, "");
  return number ? h("a", { href: `tel:${number}` }, text) : h("span", text);
}

export function details(place) {
  const row = (picture, label, content) =>
    content && h("li", icon(picture), h("span.unseen", `${label}: `), content);
  const labels = (names) => names.map((name) => place.feature_labels[name]).join(", ");
  return h(
    "section",
    h("h3", "Details"),
    h(
      "ul.details",
      row("map-pin", "Address", place.address && h("span", { dir: "auto" }, place.address)),
      row("clock", "Hours", hours(place)),
      row("globe", "Website", place.website && website(place.website)),
      row("info", "Phone", place.phone && phone(place.phone)),
      row("tag", "Brand", place.brand),
      row("sparkles", "Has", labels(place.features ?? [])),
      row("accessibility", "Access", WHEELCHAIR[place.wheelchair]),
    ),
    credit(place, "Hours from", ["opening_hours"]),
    credit(place, "Some features from", ["features"]),
  );
}
