// A text box that completes kinds, places, addresses, streets and districts.

import { get } from "../shared/api.js";
import { byId, fill, h, icon } from "../shared/dom.js";
import { capitalised, distance } from "../shared/format.js";
import { latest } from "../shared/latest.js";
import { sampleTag } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { start } from "./state.js";

const ICONS = {
  category: "search",
  place: "map-pin",
  address: "circle-dot",
  street: "signpost",
  district: "globe",
};
const SORTS = {
  category: t("Category"),
  place: t("Place"),
  street: t("Street"),
  district: t("Area"),
};
const PAUSE_MS = 60;

export async function completions(q, kinds, signal) {
  return (await get("autocomplete", { q, ...start(), limit: 7, kind: kinds }, signal)).features;
}

/** What tells a completion from its namesakes. */
function detailOf({ kind, kind_label: sort, address, note }) {
  const what = sort ?? SORTS[kind];
  return note ?? [what, address].filter(Boolean).join(" · ");
}

/**
 * `choose` gets the chosen feature. `submit` gets the text, when Enter chooses none.
 * Returns a function that opens the list with the given features.
 */
export function combobox(input, { kinds, choose, submit }) {
  const list = byId(input.getAttribute("aria-controls"));
  let features = [];
  let active = -1;
  let pause;

  const ask = latest(
    (text, signal) => completions(text, kinds, signal),
    ({ loading, answer }) => loading || offer(answer ?? []),
  );

  function offer(found) {
    features = found;
    fill(list, found.map(option));
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function option(feature, index) {
    const { kind, name, straight_line_m: metres } = feature.properties;
    return h(
      "li",
      { id: `${list.id}-${index}`, role: "option", onclick: () => finish(choose, feature) },
      icon(ICONS[kind]),
      h(
        "span.option-text",
        h(
          "span",
          { dir: "auto" },
          kind === "category" ? capitalised(name) : name,
          sampleTag(feature.properties),
        ),
        h("small", { dir: "auto" }, detailOf(feature.properties)),
      ),
      metres != null && h("small", { title: t("In a straight line") }, `~${distance(metres)}`),
    );
  }

  function activate(index) {
    active = index;
    for (const [row, item] of [...list.children].entries()) item.ariaSelected = row === index;
    if (index < 0) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", list.children[index].id);
    list.children[index].scrollIntoView({ block: "nearest" });
  }

  function close() {
    clearTimeout(pause);
    ask(null);
  }

  function finish(action, value) {
    close();
    action(value);
    // On a touch screen, the keyboard would go on covering the answer.
    if (matchMedia("(pointer: coarse)").matches) input.blur();
  }

  const complete = () => ask(input.value.trim() || null);

  input.addEventListener("input", () => {
    activate(-1);
    clearTimeout(pause);
    pause = setTimeout(complete, PAUSE_MS);
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = features.length + 1;
    if (step && list.hidden) complete();
    else if (step) activate(((active + 1 + step + stops) % stops) - 1);
    else if (event.key === "Enter" && active >= 0) finish(choose, features[active]);
    else if (event.key === "Enter") finish(submit, input.value.trim());
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
  });
  return offer;
}
