// Opinion year by year, as a line within its band of uncertainty.

import { h, icon, svg } from "../shared/dom.js";
import { capitalised, counted } from "../shared/format.js";
import { note } from "../shared/widgets.js";
import { columnHeads, headingWithCsv } from "./panel.js";
import { about, range, signed } from "./wording.js";

const [WIDTH, HEIGHT] = [400, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [46, 380, 8, 148];
const MOST_YEAR_LABELS = 7;
const MARKS = { "+1": 1, 0: 0, "−1": -1 };

const y = (opinion) => TOP + ((1 - opinion) / 2) * (BOTTOM - TOP);

/** Years that follow one another. A year with no reviews breaks the line. */
function runsOf(years) {
  const runs = [];
  for (const each of years) {
    if (runs.at(-1)?.at(-1).year === each.year - 1) runs.at(-1).push(each);
    else runs.push([each]);
  }
  return runs;
}

function chart(years) {
  const [first, last] = [years[0], years.at(-1)];
  const span = last.year - first.year;
  const x = (year) => LEFT + (span ? (year - first.year) / span : 0.5) * (RIGHT - LEFT);
  const points = (run, key) => run.map((each) => `${x(each.year)},${y(each[key])}`);
  const step = Math.ceil((span + 1) / MOST_YEAR_LABELS);
  const labelled = Array.from({ length: span / step + 1 }, (_, n) => last.year - n * step);
  const said = (each) => `${each.year}: ${signed(each.estimate)} (${range(each)})`;
  const label = span ? `From ${said(first)} to ${said(last)}` : said(first);
  return svg(
    "svg",
    { class: "trend", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    Object.entries(MARKS).map(([text, opinion]) => [
      svg("line", { class: "rule", x1: LEFT - 20, x2: WIDTH, y1: y(opinion), y2: y(opinion) }),
      svg("text", { x: 10, y: y(opinion) + 4 }, text),
    ]),
    labelled.map((year) => svg("text", { x: x(year), y: HEIGHT - 4 }, year)),
    runsOf(years).map((run) => [
      svg("polygon", { points: [...points(run, "high"), ...points(run, "low").reverse()] }),
      svg("polyline", { points: points(run, "estimate") }),
    ]),
    years.map((each) =>
      svg(
        "circle",
        { cx: x(each.year), cy: y(each.estimate), r: 2 + Math.min(Math.log10(each.reviews), 2) },
        svg("title", {}, `${said(each)}, ${counted(each.reviews, "review")}`),
      ),
    ),
  );
}

function figures(years) {
  const row = (each) =>
    h(
      "tr",
      h("th", { scope: "row" }, each.year),
      [signed(each.estimate), range(each), each.places, each.reviews].map((cell) => h("td", cell)),
    );
  return h(
    "details",
    h("summary.quiet", icon("chevron-down"), "The band is the 95% interval. See the figures"),
    h(
      "table.figures",
      columnHeads(["Year", "Score", "Interval", "Places", "Reviews"]),
      h("tbody", years.map(row)),
    ),
  );
}

export function yearlyTrend({ years }, question) {
  if (!years.length) return note(`No dated review gives an opinion${about(question)}.`);
  const title = `${question.aspect === "overall" ? "Opinion" : capitalised(question.aspect)} over the years`;
  return [headingWithCsv("h4", title, "sentiment-trend", question), chart(years), figures(years)];
}
