// What reviews say: praise and complaints, then the reviews themselves.

import { toastTrouble } from "../search/troubles.js";
import { get } from "../shared/api.js";
import { h, icon } from "../shared/dom.js";
import { capitalised, day } from "../shared/format.js";
import { button } from "../shared/widgets.js";
import { t } from "../shared/words.js";

export const FIRST_REVIEWS = 5;
const MORE_REVIEWS = 20;
const MOST_REASONS = 3;
const VERDICTS = { positive: ["good", t("praised")], negative: ["bad", t("faulted")] };
const SENTIMENTS = { positive: t("Positive"), negative: t("Negative") };
const ASPECTS = {
  food: t("Food"),
  service: t("Service"),
  value: t("Value"),
  atmosphere: t("Atmosphere"),
  cleanliness: t("Cleanliness"),
  waiting: t("Waiting"),
};
const TRENDS = {
  improving: t("Reviews have been getting better."),
  declining: t("Reviews have been getting worse."),
};

export const placePath = (id) => `places/${encodeURIComponent(id)}`;

function reasons(title, tone, found = []) {
  const reason = ({ phrase, count, quotation }) =>
    h(
      "li",
      h("b", { dir: "auto" }, capitalised(phrase)),
      count > 1 && h("small", t("{count} reviews", { count })),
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
    const [tone, verdict] = VERDICTS[label] ?? ["quiet", t("mixed")];
    return h(
      "li",
      `${ASPECTS[name]} `,
      h(`b.${tone}`, verdict),
      h("small", t("{count} reviews", { count })),
    );
  };
  const items = Object.entries(aspects).map(item);
  return items.length > 0 && h("ul.aspects", items);
}

export function opinions({ praise, complaints, aspects, trend }) {
  const lists = [
    trend && h("p.trend", TRENDS[trend]),
    aspectList(aspects),
    reasons(t("Praise"), "good", praise),
    reasons(t("Complaints"), "bad", complaints),
  ];
  return lists.some(Boolean) && h("section", h("h3", t("What reviews say")), lists);
}

function starRow(stars) {
  const star = (_, index) => h(index < Math.round(stars) ? "span.lit" : "span", icon("star"));
  const label = { role: "img", "aria-label": t("{stars} of 5 stars", { stars }) };
  return h("span.stars", label, Array.from({ length: 5 }, star));
}

const review = ({ text, stars, date, sentiment }) =>
  h(
    "li",
    { tabindex: -1 },
    h(
      "p.facts",
      stars != null ? starRow(stars) : sentiment && h("span", SENTIMENTS[sentiment]),
      date && h("time", { datetime: date }, day(date, { month: "short", year: "numeric" })),
    ),
    h("p.review-text", { dir: "auto" }, text),
  );

export function reviews({ id, sample, reviews: first, review_count: count }) {
  if (!first.length) return null;
  const list = h("ul.reviews", first.map(review));
  const more = button(t("More reviews"), async () => {
    const offset = list.children.length;
    try {
      const answer = await get(placePath(id), { offset, limit: MORE_REVIEWS });
      if (list.children.length !== offset) return;
      list.append(...answer.features[0].properties.reviews.map(review));
      list.children[offset]?.focus({ preventScroll: true });
      more.hidden = list.children.length >= count || list.children.length === offset;
    } catch (error) {
      toastTrouble(error);
    }
  });
  more.hidden = first.length >= count;
  const title = sample ? t("{count} sample reviews", { count }) : t("{count} reviews", { count });
  return h("section", h("h3", title), list, more);
}
