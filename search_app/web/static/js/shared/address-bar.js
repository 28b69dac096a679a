// A page's state lives in its address, so that every view can be shared and Back works.

/**
 * State whose fields are the strings in `defaults`. What `secrets` names is kept in the tab's
 * history and never in the address.
 */
export function addressState(defaults, secrets = []) {
  const listeners = [];
  const state = {};

  function read() {
    const address = new URLSearchParams(location.search);
    for (const [name, unset] of Object.entries(defaults)) state[name] = address.get(name) || unset;
    for (const name of secrets) state[name] = history.state?.[name] ?? null;
    for (const listener of listeners) listener(state);
  }

  function link(changes = {}) {
    const next = { ...state, ...changes };
    const url = new URL(location.pathname, location.href);
    for (const [name, unset] of Object.entries(defaults)) {
      if (next[name] && next[name] !== unset) url.searchParams.set(name, next[name]);
    }
    return url.href;
  }

  function update(changes, { replace = false } = {}) {
    const hidden = (values) => Object.fromEntries(secrets.map((name) => [name, values[name]]));
    const kept = hidden({ ...state, ...changes });
    const same = link(changes) === link() && JSON.stringify(kept) === JSON.stringify(hidden(state));
    history[replace || same ? "replaceState" : "pushState"](kept, "", link(changes));
    read();
  }

  function watch(listener) {
    listeners.push(listener);
    return listener(state);
  }

  addEventListener("popstate", read);
  read();
  return { state, link, update, watch };
}

/** Keeps each control marked `data-state` in step with the field that it names. */
export function bindControls(watch, change) {
  for (const control of document.querySelectorAll("[data-state]")) {
    const name = control.dataset.state || control.name;
    const isChoice = control.type === "radio" || control.type === "checkbox";
    control.addEventListener("change", () =>
      change({ [name]: isChoice && !control.checked ? "" : control.value }),
    );
    watch((state) => {
      if (isChoice) control.checked = state[name] === control.value;
      else if (control.value !== state[name]) control.value = state[name];
    });
  }
}
