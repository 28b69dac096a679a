// "Why this rank": the factors that multiply to a result's score, as bars on either side of 1.

import { scene, watchScene } from "../search/scene.js";
import { trouble } from "../search/troubles.js";
import { get } from "../shared/api.js";
import { byId, fill, h } from "../shared/dom.js";
import { capitalised, significant } from "../shared/format.js";
import { latest } from "../shared/latest.js";
import { t } from "../shared/words.js";

const SORTED_BY = {
  nearest: t("The list is sorted by distance instead."),
  rating: t("The list is sorted by rating instead."),
};

function chart(factors) {
  // Factors multiply, so doubling and halving get bars of the same length.
  const size = (value) => Math.log2(Math.max(value, 1 / 64));
  const longest = Math.max(1, ...factors.map(({ value }) => Math.abs(size(value))));
  const row = ({ label, value }) => {
    const style = { width: `${(50 * Math.abs(size(value))) / longest}%` };
    return h(
      "tr",
      h("th", { scope: "row" }, capitalised(label)),
      h("td.track", { dir: "ltr" }, h(value < 1 ? "span.lowers" : "span.raises", { style })),
      h("td", `×${significant(value)}`),
    );
  };
  return h("table.factors", h("tbody", factors.map(row)));
}

function explanation({ id, search }, answer) {
  const place = answer.features[0]?.properties;
  if (place?.id !== id || !place.explain) return null;
  // Under 1, this factor parts two groups of results, which words say better than a millionth does.
  const demotion = place.explain.factors.find(
    ({ name, value }) => name === "w_length" && value < 1,
  );
  const score = place.score / (demotion?.value ?? 1);
  return h(
    "section",
    h("h3", t("Why this rank: number {rank}", { rank: search.offset + 1 })),
    demotion &&
      h(
        "p",
        t(
          "Places that are known to fit all you asked for come first. For this one, that is not confirmed.",
        ),
      ),
    chart(place.explain.factors.filter((each) => each !== demotion)),
    h(
      "p.quiet",
      t("These multiply to a score of {score}.", { score: significant(score) }),
      " ",
      SORTED_BY[search.sort] ?? t("Bars to the right raise it."),
    ),
  );
}

export function setUpRank() {
  const ask = latest(
    ({ search }, signal) => get("search", search, signal),
    (outcome) => {
      const { question, answer, error } = outcome;
      fill(byId("place-rank"), error ? trouble(outcome) : answer && explanation(question, answer));
    },
  );
  watchScene(() => {
    const id = scene.chosen?.id;
    const offset = scene.places.findIndex((place) => place.id === id);
    const search = scene.asked?.search;
    ask(
      search && offset >= 0 ? { id, search: { ...search, offset, limit: 1, explain: true } } : null,
    );
  });
}
