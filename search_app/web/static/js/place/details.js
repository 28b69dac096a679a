// What a place is, and its address, hours and website.

import { kindLine, statusLine } from "../search/facts.js";
import { thumbs } from "../search/profile.js";
import { h, icon } from "../shared/dom.js";
import { note } from "../shared/widgets.js";

const DAYS = { Mo: "Mon", Tu: "Tue", We: "Wed", Th: "Thu", Fr: "Fri", Sa: "Sat", Su: "Sun" };
const WORDS = { ...DAYS, PH: "holidays", SH: "school holidays", off: "Closed", closed: "Closed" };
const BY_SA = "https://creativecommons.org/licenses/by-sa/4.0/";
const WHEELCHAIR = {
  yes: "Wheelchair accessible",
  limited: "Partly wheelchair accessible",
  no: "Not wheelchair accessible",
};

export const summary = (place) => [
  kindLine(place, 4),
  statusLine(place),
  place.description && h("p.description", { dir: "auto" }, place.description),
  credit(place, "From", ["description"]),
  place.sample && note("An invented venue with model-written reviews. It does not exist."),
  h("div.actions", thumbs(place)),
];

const readable = (text) =>
  text
    .replace(/[A-Za-z]+/g, (word) => (Object.hasOwn(WORDS, word) ? WORDS[word] : word))
    .replaceAll("-", "–")
    .replace(/,\s*/g, ", ");

/** OpenStreetMap's rules, one a row: days on the left, times on the right. */
function hours(text) {
  if (text === "24/7") return h("span", "Open all day, every day");
  const rules = text.split(/;|(?<=\d|off),\s*(?=[A-Z])/).filter((rule) => rule.trim());
  const rows = rules.map((rule) => {
    const [, days, times] = rule.trim().match(/^(.*?)\s*((?:\d\d?:\d\d|off\b|closed\b).*|)$/s);
    const allDay = times === "00:00-24:00";
    return [h("dt", readable(days) || "Every day"), h("dd", allDay ? "All day" : readable(times))];
  });
  return h("dl.hours", rows);
}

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
  const unknown = h("span.quiet", "Opening hours not known");
  return h(
    "section",
    h("h3", "Details"),
    h(
      "ul.details",
      row("map-pin", "Address", place.address),
      row("clock", "Hours", place.opening_hours ? hours(place.opening_hours) : unknown),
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
