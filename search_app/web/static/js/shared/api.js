// Requests to the HTTP API.

import { t } from "./words.js";

const { dataset } = document.documentElement;
export const root = new URL(dataset.root, location.href).href;
export const lang = dataset.locale;

const PATIENCE_MS = 30_000;
const ANSWERS_IN_WORDS = /^(search|autocomplete|reverse|route|places|status)\b/;

const given = (values) => Object.entries(values).filter(([, value]) => (value ?? "") !== "");

export function apiUrl(path, parameters = {}) {
  const url = new URL(`api/${path}`, root);
  const all = { ...parameters, lang: ANSWERS_IN_WORDS.test(path) ? lang : null };
  for (const [name, value] of given(all)) {
    for (const each of [value].flat()) url.searchParams.append(name, each);
  }
  return url.href;
}

export const get = (path, parameters, signal) => send(apiUrl(path, parameters), { signal });

const posting = (body) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(Object.fromEntries(given({ ...body, lang }))),
});

export const post = (path, body, signal) => send(apiUrl(path), { ...posting(body), signal });

/** Saves an answer as a file, or throws as any request does. With a `body`, it is a POST. */
export async function download(name, url, body) {
  const file = await send(url, body ? posting(body) : {}, (response) => response.blob());
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), PATIENCE_MS);
}

/** Whether the request itself is at fault, so that sending it again cannot help. */
export const isRefusal = ({ status }) => status >= 400 && status < 500 && status !== 429;

async function send(url, { signal, ...options }, read = (response) => response.json()) {
  const signals = [signal, AbortSignal.timeout(PATIENCE_MS)].filter(Boolean);
  const response = await fetch(url, { ...options, signal: AbortSignal.any(signals) }).catch(() => {
    throw new Error(t("The server did not answer. Check your connection and try again."));
  });
  const answer = await (response.ok ? read(response) : response.json()).catch(() => null);
  if (response.ok && answer) return answer;
  const { status } = response;
  const message = answer?.error ?? t("The server answered with status {status}.", { status });
  throw Object.assign(new Error(message), { status, code: answer?.code });
}
