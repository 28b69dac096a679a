// A passing message that needs no answer.

import { byId } from "../shared/dom.js";

const SHOWN_MS = 7000;
let timer;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => byId("toast").replaceChildren(), SHOWN_MS);
}
