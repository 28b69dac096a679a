// Small pieces that both pages use.

import { get, isRefusal } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { latest } from "./latest.js";
import { t } from "./words.js";

export const button = (text, onclick) => h("button.button", { type: "button", onclick }, text);

export const sampleTag = ({ sample }) =>
  sample &&
  h("span.tag", { title: t("An invented venue, with model-written reviews") }, t("Sample"));

export const note = (...content) => h("p.note", icon("info"), h("span", content));

export const notice = (picture, title, text, ...actions) =>
  h("div.notice", icon(picture), h("strong", title), h("p", text), h("div.actions", actions));

/** The server's own sentence, which is for programmers and only in English. */
export const detail = ({ message }) =>
  document.documentElement.lang.startsWith("en-") && h("small", message);

export function failure({ error, retry }, ...actions) {
  const text = error.status >= 500 ? [t("Try again in a moment."), detail(error)] : error.message;
  const element = notice(
    "circle-alert",
    t("That did not work"),
    text,
    !isRefusal(error) && button(t("Try again"), retry),
    actions,
  );
  element.setAttribute("role", "alert");
  return element;
}

export const skeleton = (rows) =>
  h(
    "div.skeleton",
    { role: "img", "aria-label": t("Loading") },
    Array.from({ length: rows }, () => h("div")),
  );

/** Copies a field's text. Where the browser forbids that, selects it for the visitor to copy. */
export async function copyFrom(field, label) {
  const original = label.dataset.original ?? label.textContent;
  label.dataset.original = original;
  try {
    await navigator.clipboard.writeText(field.value);
    label.textContent = t("Copied");
  } catch {
    field.select();
    label.textContent = t("Selected: copy it now");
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
