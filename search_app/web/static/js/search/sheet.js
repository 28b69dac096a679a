// On a phone, the list is a sheet over the map that can be dragged to three heights.

import { byId } from "../shared/dom.js";
import { watchScene } from "./scene.js";
import { state, watch } from "./state.js";

// Held sideways, a phone has no height for a sheet, and gets the column of a desktop.
export const isPhone = matchMedia("(max-width: 559px), (max-width: 759px) and (min-height: 501px)");

// Shares of the window's height, near those in layout.css.
const SIZES = { peek: 0.15, half: 0.52, full: 0.9 };
const DRAG_PX = 6;
const FLICK_MS = 180;
const sheet = byId("sheet");
const handle = byId("handle");
const scroller = byId("scroller");

function resize(size) {
  sheet.dataset.size = size;
  handle.setAttribute("aria-expanded", size === "full");
}

/** How much of the map's foot the sheet hides once it has settled. */
export const coveredPx = () =>
  isPhone.matches ? innerHeight * Math.min(SIZES[sheet.dataset.size], SIZES.half) : 0;

/** Follows a finger or a mouse from `startY`. Returns what to call as it moves and as it lifts. */
function drag(startY) {
  const startHeight = sheet.offsetHeight;
  let last = { y: startY, at: performance.now(), speed: 0 };
  return {
    move(y) {
      const at = performance.now();
      last = { y, at, speed: (last.y - y) / Math.max(at - last.at, 8) };
      sheet.classList.add("dragged");
      sheet.style.height = `${startHeight + startY - y}px`;
    },
    end() {
      const share = (startHeight + startY - last.y + last.speed * FLICK_MS) / innerHeight;
      const gap = (size) => Math.abs(SIZES[size] - share);
      sheet.classList.remove("dragged");
      sheet.style.height = "";
      resize(Object.keys(SIZES).sort((a, b) => gap(a) - gap(b))[0]);
    },
  };
}

function setUpHandle() {
  let dragging = null;
  handle.addEventListener("pointerdown", (down) => {
    dragging = null;
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = ({ clientY }) => {
      if (Math.abs(clientY - down.clientY) > DRAG_PX) dragging ??= drag(down.clientY);
      dragging?.move(clientY);
    };
  });
  handle.addEventListener("lostpointercapture", () => {
    handle.onpointermove = null;
    dragging?.end();
  });
  handle.addEventListener("click", ({ detail: clicks }) => {
    if (!dragging || !clicks) resize(sheet.dataset.size === "half" ? "full" : "half");
  });
}

/** A swipe on the list raises the sheet before it scrolls, and lowers it from the list's top. */
function setUpSwipes() {
  let first;
  let dragging;
  const begin = ({ touches, target }) => {
    first = isPhone.matches && !target.closest("[type=range], .options") ? touches[0] : null;
  };
  const follow = (event) => {
    if (!first) return;
    const { clientY } = event.touches[0];
    const movesSheet =
      clientY < first.clientY ? sheet.dataset.size !== "full" : scroller.scrollTop <= 0;
    if (!dragging && !(movesSheet && event.cancelable)) return;
    event.preventDefault();
    dragging ??= drag(clientY);
    dragging.move(clientY);
  };
  const finish = () => {
    dragging?.end();
    dragging = null;
  };
  scroller.addEventListener("touchstart", begin, { passive: true });
  scroller.addEventListener("touchmove", follow, { passive: false });
  scroller.addEventListener("touchend", finish);
  scroller.addEventListener("touchcancel", finish);
}

export function setUpSheet() {
  setUpHandle();
  setUpSwipes();
  for (const id of ["start", "destination"])
    byId(id).addEventListener("focus", () => resize("full"));
  byId("show-filters").addEventListener("click", () => byId("filters").hidden || resize("full"));

  watchScene(({ step }) => step && resize("half"));

  // A new subject is shown with both the list's top and the map in view.
  let subject;
  watch(() => {
    const { q, category, view, place, lat, lon, to_lat, located } = state;
    const next = JSON.stringify([q, category, view, place, lat, lon, to_lat, located]);
    if (next !== subject) resize("half");
    subject = next;
  });
}
