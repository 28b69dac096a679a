// What is rated or dropped leaves its list, so a second tap would land on whatever moved up.

const WITHIN_MS = 600;
const WITHIN_PX = 30;

/** A click handler after which the second half of a double tap does nothing, whatever it hits. */
export const singleTap = (action) => (first) => {
  const swallow = (second) => {
    const gap = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
    if (!second.detail || gap > WITHIN_PX) return;
    second.preventDefault();
    second.stopPropagation();
  };
  addEventListener("click", swallow, { capture: true, signal: AbortSignal.timeout(WITHIN_MS) });
  action();
};
