// The page's words, from the language file that the server chose for this visitor.

import { byId } from "./dom.js";

const { lang, dir } = document.documentElement;
const catalogue = JSON.parse(byId("words").textContent);
const plurals = new Intl.PluralRules(lang);
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

function inserted(value) {
  if (typeof value === "number") return value.toLocaleString(lang);
  // A name in the other direction would draw the numbers and commas beside it into its own.
  const needsIsolating = typeof value === "string" && (dir === "rtl" || RIGHT_TO_LEFT.test(value));
  return needsIsolating ? `\u2068${value}\u2069` : value;
}

/** As `t`, but in pieces, so that a value may be an element. */
export function tPieces(template, values = {}) {
  const entry = catalogue[template] ?? template;
  const text =
    typeof entry === "string" ? entry : (entry[plurals.select(values.count)] ?? entry.other);
  return text.split(/\{(\w+)\}/).map((piece, at) => (at % 2 ? inserted(values[piece]) : piece));
}

/** The English template in the visitor's language, filled in. `count` picks the plural. */
export const t = (template, values) => tPieces(template, values).join("");
