// A place's coming week, in words.

import { h } from "../shared/dom.js";
import { clock, day } from "../shared/format.js";
import { t, tPieces } from "../shared/words.js";

const isUnknown = ({ open, certain }) => !open.length && !certain;
const isAllDay = ({ open }) => String(open) === "00:00,24:00";

function times(today) {
  if (isAllDay(today)) return t("All day");
  if (!today.open.length) return today.certain ? t("Closed") : t("Not known");
  const spans = today.open.map((span) => span.map(clock).join("–")).join(", ");
  return today.certain ? spans : t("{hours}, perhaps longer", { hours: spans });
}

export function hours({ week, opening_hours: text, closed, temporary_closure: pause }) {
  if (closed || pause) return null;
  if (week.every(isUnknown)) {
    const written = h("q", { dir: "auto" }, text);
    return h(
      "span.quiet",
      text
        ? tPieces("Opening hours not known. Listed as {written}", { written })
        : t("Opening hours not known"),
    );
  }
  if (week.every(isAllDay)) return h("span", t("Open all day, every day"));
  const row = (each, index) => [
    h("dt", index ? day(each.date, { weekday: "long" }) : t("Today")),
    h("dd", times(each)),
  ];
  return h("dl.hours", week.map(row));
}
