/**
 * Follows a changing question, and shows the answer to the newest one alone.
 *
 * `load(question, signal)` runs whenever `ask` gets a different question; null asks nothing.
 * `show` gets `{ question, loading }`, then `{ question, answer }` or `{ question, error, retry }`.
 */
export function latest(load, show) {
  let asked;
  let running;
  let retry;

  async function run(question) {
    retry = null;
    running?.abort();
    running = new AbortController();
    const { signal } = running;
    show({ question, loading: question !== null });
    if (question === null) return;
    const outcome = await load(question, signal).then(
      (answer) => ({ answer }),
      (error) => ({ error, retry: () => ask(question) }),
    );
    if (signal.aborted) return;
    if (outcome.error) asked = undefined;
    retry = outcome.retry;
    show({ question, ...outcome });
  }

  function ask(question) {
    const key = JSON.stringify(question);
    if (key === asked) return undefined;
    asked = key;
    return run(question);
  }

  addEventListener("online", () => retry?.());
  return ask;
}
