// The request that the engine ran, to copy into a shell or into Kibana.

import { h, icon } from "../shared/dom.js";
import { copyFrom } from "../shared/widgets.js";

// A terminal would act on some of the characters that distances are packed into.
const inAscii = (json) =>
  json.replace(/[^\n -~]/g, (each) => `\\u${each.charCodeAt().toString(16).padStart(4, "0")}`);

/** The engine's address may hold its secret, so the shell supplies that. It expands no more. */
function curlCommand(query) {
  const [, path, body] = query.match(/^GET (\S+)\n(.*)$/s);
  return [
    `curl -sS "\${ES:?set it to the URL from worthwalk engine status}/${path}" \\`,
    "  -H 'Content-Type: application/json' --data-binary @- <<'JSON'",
    inAscii(body),
    "JSON\n",
  ].join("\n");
}

export function engineQuery(ranker, query) {
  const label = { "aria-label": `Engine query of ${ranker}`, readonly: "", wrap: "off", rows: 12 };
  const field = h("textarea", label, curlCommand(query));
  const details = h("details", h("summary", icon("chevron-down"), "Engine query"), field);
  const copier = (name, text) => {
    const caption = h("span", { "aria-live": "polite" }, name);
    const onclick = () => {
      details.open = true;
      field.value = text;
      copyFrom(field, caption);
    };
    return h("button.text-button", { type: "button", onclick }, icon("copy"), caption);
  };
  return [
    details,
    h("div.actions", copier("Copy for curl", field.value), copier("Copy for Kibana", query)),
  ];
}
