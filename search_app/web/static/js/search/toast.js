// A passing message, perhaps with a way to undo what it tells of.

import { byId, fill, h } from "../shared/dom.js";
import { t } from "../shared/words.js";

const SHOWN_MS = 7000;
let timer;

const hide = () => fill(byId("toast"), null, byId("sheet"));

export function toast(text, undo) {
  const onclick = () => {
    hide();
    undo();
  };
  fill(byId("toast"), [
    h("span", text),
    undo && h("button", { type: "button", onclick }, t("Undo")),
  ]);
  clearTimeout(timer);
  timer = setTimeout(hide, SHOWN_MS);
}
