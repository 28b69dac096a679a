// What reviews say: praise and complaints, then the reviews themselves.

import { toastTrouble } from "../search/troubles.js";
import { get } from "../shared/api.js";
import { h, icon } from "../shared/dom.js";
import { capitalised, counted, month } from "../shared/format.js";
import { button } from "../shared/widgets.js";

export const FIRST_REVIEWS = 5;
const MORE_REVIEWS = 20;
const MOST_REASONS = 3;
const VERDICTS = { positive: ["good", "praised"], negative: ["bad", "faulted"] };
const TRENDS = {
  improving: "Reviews have been getting better.",
  declining: "Reviews have been getting worse.",
};

export const placePath = (id) => `places/${encodeURIComponent(id)}`;

function reasons(title, tone, found = []) {
  const reason = ({ phrase, count, quotation }) =>
    h(
      "li",
      h("b", capitalised(phrase)),
      count > 1 && h("small", counted(count, "review")),
      quotation && h("q", { dir: "auto" }, quotation),
    );
  return (
    found.length > 0 && [
      h(`h4.${tone}`, icon(tone === "good" ? "smile" : "frown"), title),
      h("ul.reasons", found.slice(0, MOST_REASONS).map(reason)),
    ]
  );
}

function aspectList(aspects) {
  const item = ([name, { label, count }]) => {
    const [tone, verdict] = VERDICTS[label] ?? ["quiet", "mixed"];
    return h(
      "li",
      `${capitalised(name)} `,
      h(`b.${tone}`, verdict),
      h("small", counted(count, "review")),
    );
  };
  const items = Object.entries(aspects).map(item);
  return items.length > 0 && h("ul.aspects", items);
}

export function opinions({ praise, complaints, aspects, trend }) {
  const lists = [
    trend && h("p.trend", TRENDS[trend]),
    aspectList(aspects),
    reasons("Praise", "good", praise),
    reasons("Complaints", "bad", complaints),
  ];
  return lists.some(Boolean) && h("section", h("h3", "What reviews say"), lists);
}

function starRow(stars) {
  const star = (_, index) => h(index < Math.round(stars) ? "span.lit" : "span", icon("star"));
  const label = { role: "img", "aria-label": `${stars} of 5 stars` };
  return h("span.stars", label, Array.from({ length: 5 }, star));
}

const review = ({ text, stars, date, sentiment }) =>
  h(
    "li",
    { tabindex: -1 },
    h(
      "p.facts",
      stars != null ? starRow(stars) : sentiment && h("span", capitalised(sentiment)),
      date && h("time", { datetime: date }, month(date)),
    ),
    h("p.review-text", { dir: "auto" }, text),
  );

export function reviews({ id, sample, reviews: first, review_count: total }) {
  if (!first.length) return null;
  const list = h("ul.reviews", first.map(review));
  const more = button("More reviews", async () => {
    const offset = list.children.length;
    try {
      const answer = await get(placePath(id), { offset, limit: MORE_REVIEWS });
      if (list.children.length !== offset) return;
      list.append(...answer.features[0].properties.reviews.map(review));
      list.children[offset]?.focus({ preventScroll: true });
      more.hidden = list.children.length >= total || list.children.length === offset;
    } catch (error) {
      toastTrouble(error);
    }
  });
  more.hidden = first.length >= total;
  return h("section", h("h3", counted(total, sample ? "sample review" : "review")), list, more);
}
