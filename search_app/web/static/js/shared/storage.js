// What the browser remembers. Where it refuses to store anything, the page works on without.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`worthwalk.${key}`));
  } catch {
    return null;
  }
}

/** Null forgets. */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`worthwalk.${key}`);
    else localStorage.setItem(`worthwalk.${key}`, JSON.stringify(value));
  } catch {
    // Storage is blocked or full.
  }
}
