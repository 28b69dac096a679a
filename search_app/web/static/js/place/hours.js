// A place's coming week, in words.

import { h } from "../shared/dom.js";

const weekday = (date) =>
  new Date(date).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });

function times({ open, certain }) {
  if (!open.length) return certain ? "Closed" : "Not known";
  const text = open.map((span) => span.join("–")).join(", ");
  if (text === "00:00–24:00") return "All day";
  return certain ? text : `${text}, perhaps longer`;
}

export function hours({ week, opening_hours: text, closed, temporary_closure: pause }) {
  if (closed || pause) return null;
  const days = week.map(times);
  if (days.every((each) => each === "Not known")) {
    return h(
      "span.quiet",
      "Opening hours not known",
      text && [". Listed as ", h("q", { dir: "auto" }, text)],
    );
  }
  if (days.every((each) => each === "All day")) return h("span", "Open all day, every day");
  const row = ({ date }, index) => [h("dt", index ? weekday(date) : "Today"), h("dd", days[index])];
  return h("dl.hours", week.map(row));
}
