// What a place is, and its address, hours and website.

import { unconfirmed } from "../search/card.js";
import { kindLine, statusLine } from "../search/facts.js";
import { thumbs } from "../search/profile.js";
import { h, icon } from "../shared/dom.js";
import { listed } from "../shared/format.js";
import { note } from "../shared/widgets.js";
import { t, tPieces } from "../shared/words.js";
import { hours } from "./hours.js";

const BY_SA = "https://creativecommons.org/licenses/by-sa/4.0/";
const WHEELCHAIR = {
  yes: t("Wheelchair accessible"),
  limited: t("Partly wheelchair accessible"),
  no: t("Not wheelchair accessible"),
};

/** `match` is the place as the list has it, if it is there. */
export const summary = (place, match) => [
  kindLine(place, 4),
  statusLine({ ...match, ...place }, { isListed: Boolean(match) }),
  match?.unconfirmed?.length > 0 && unconfirmed(match.unconfirmed),
  place.description && h("p.description", { dir: "auto" }, place.description),
  credit(place, ["description"], (it) => tPieces("From {source}", it)),
  place.sample && note(t("An invented venue with model-written reviews. It does not exist.")),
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
function credit(place, fields, wording) {
  const found = place.credits?.find(({ field }) => fields.includes(field));
  if (!found) return null;
  const source = found.url ? website(found.url) : t("the place’s own page");
  const terms = { href: BY_SA, target: "_blank", rel: "noopener noreferrer license" };
  const from = wording({ source });
  const said = found.licence
    ? tPieces("{from}, shortened, under {licence}", {
        from: h("span", from),
        licence: h("a", terms, found.licence),
      })
    : from;
  return h("p.quiet.credit", said);
}

function phone(text) {
  const number = text.replace(/\(0\)|[a-z].*/gi, "").replace(/[^\d+]/g, "");
  return number ? h("a", { href: `tel:${number}`, dir: "ltr" }, text) : h("span", text);
}

export function details(place) {
  const row = (picture, label, content) =>
    content && h("li", icon(picture), h("span.unseen", `${label}: `), content);
  const labels = (names) => listed(names.map((name) => place.feature_labels[name]));
  return h(
    "section",
    h("h3", t("Details")),
    h(
      "ul.details",
      row("map-pin", t("Address"), place.address && h("span", { dir: "auto" }, place.address)),
      row("clock", t("Hours"), hours(place)),
      row("globe", t("Website"), place.website && website(place.website)),
      row("info", t("Phone"), place.phone && phone(place.phone)),
      row("tag", t("Brand"), place.brand && h("bdi", place.brand)),
      row("sparkles", t("Has"), labels(place.features ?? [])),
      row("accessibility", t("Access"), WHEELCHAIR[place.wheelchair]),
    ),
    credit(place, ["opening_hours"], (it) => tPieces("Hours from {source}", it)),
    credit(place, ["features"], (it) => tPieces("Some features from {source}", it)),
  );
}
