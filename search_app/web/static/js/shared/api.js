// Requests to the HTTP API.

export const root = new URL(document.documentElement.dataset.root, location.href).href;

const PATIENCE_MS = 30_000;

const given = (values) => Object.entries(values).filter(([, value]) => (value ?? "") !== "");

export function apiUrl(path, parameters = {}) {
  const url = new URL(`api/${path}`, root);
  for (const [name, value] of given(parameters)) {
    for (const each of [value].flat()) url.searchParams.append(name, each);
  }
  return url.href;
}

export const get = (path, parameters, signal) => send(apiUrl(path, parameters), { signal });

export function post(path, body, signal) {
  return send(apiUrl(path), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(Object.fromEntries(given(body))),
    signal,
  });
}

async function send(url, { signal, ...options }) {
  const signals = [signal, AbortSignal.timeout(PATIENCE_MS)].filter(Boolean);
  const response = await fetch(url, { ...options, signal: AbortSignal.any(signals) }).catch(() => {
    throw new Error("The server did not answer. Check your connection and try again.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const message = answer?.error ?? `The server answered with status ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}
