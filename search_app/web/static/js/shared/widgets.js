// Small pieces that both pages use.

import { get, isRefusal } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { latest } from "./latest.js";

export const button = (text, onclick) => h("button.button", { type: "button", onclick }, text);

export const sampleTag = ({ sample }) =>
  sample && h("span.tag", { title: "An invented venue, with model-written reviews" }, "Sample");

export const note = (...content) => h("p.note", icon("info"), h("span", content));

export const notice = (picture, title, text, ...actions) =>
  h("div.notice", icon(picture), h("strong", title), h("p", text), h("div.actions", actions));

export function failure({ error, retry }, ...actions) {
  // The server's own troubles are worded for its operator, so a visitor gets advice first.
  const text =
    error.status >= 500 ? ["Try again in a moment.", h("small", error.message)] : error.message;
  const element = notice(
    "circle-alert",
    "That did not work",
    text,
    !isRefusal(error) && button("Try again", retry),
    actions,
  );
  element.setAttribute("role", "alert");
  return element;
}

export const skeleton = (rows) =>
  h(
    "div.skeleton",
    { role: "img", "aria-label": "Loading" },
    Array.from({ length: rows }, () => h("div")),
  );

/** Copies a field's text. Where the browser forbids that, selects it for the visitor to copy. */
export async function copyFrom(field, label) {
  const original = label.dataset.original ?? label.textContent;
  label.dataset.original = original;
  try {
    await navigator.clipboard.writeText(field.value);
    label.textContent = "Copied";
  } catch {
    field.select();
    label.textContent = "Selected: copy it now";
  }
  setTimeout(() => label.replaceChildren(original), 2500);
}

/** Resolves with the data set's status. Until there is one, `container` says why not. */
export function dataSet(container, onFailure) {
  return new Promise((resolve) => {
    const show = (outcome) => {
      container.setAttribute("aria-busy", !outcome.error);
      fill(container, outcome.error ? failure(outcome) : skeleton(5));
      if (outcome.error) onFailure?.();
      if (outcome.answer) resolve(outcome.answer);
    };
    latest(() => get("status"), show)({});
  });
}
