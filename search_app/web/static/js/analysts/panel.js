// A part of the page that shows the answer to one request.

import { apiUrl, get } from "../shared/api.js";
import { byId, fill, h, icon } from "../shared/dom.js";
import { latest } from "../shared/latest.js";
import { failure } from "../shared/widgets.js";

/**
 * Keeps an element showing `render(answer, question)` for the newest question.
 * `onAnswer` gets each answer too, and undefined for a failure.
 */
export function panel(id, path, render, onAnswer) {
  const container = byId(id);
  return latest(
    (question, signal) => get(path, question, signal),
    (outcome) => {
      const { loading, error, answer, question } = outcome;
      container.setAttribute("aria-busy", Boolean(loading));
      if (loading) return;
      fill(container, error ? failure(outcome) : render(answer, question));
      onAnswer?.(answer);
    },
  );
}

/** A heading, with a link to every row of the same question as a file. */
export function headingWithCsv(tag, title, path, question) {
  const href = apiUrl(path, { ...question, limit: null, format: "csv" });
  const attributes = { href, download: "", "aria-label": `CSV: ${title}` };
  return h("div.heading", h(tag, title), h("a.text-button", attributes, icon("download"), "CSV"));
}

export const columnHeads = (names) =>
  h(
    "thead",
    h(
      "tr",
      names.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
