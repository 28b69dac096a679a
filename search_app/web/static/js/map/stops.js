// A click or a dropped pin: the address there, and making it the start or the destination.

import { Popup } from "../../vendor/maplibre-gl.mjs";
import { update } from "../search/state.js";
import { toast } from "../search/toast.js";
import { setDestination, setStart, stopOnMap } from "../search/trip.js";
import { h, icon } from "../shared/dom.js";
import { latest } from "../shared/latest.js";
import { t } from "../shared/words.js";
import { openFromMap, placeAt } from "./places.js";
import { alternativeAt } from "./routes.js";

const UNCOVERED = t("That is outside the area that this map covers.");

/** What to do with a dropped pin: `set` the stop there, or else `putBack`. */
export const onDrop = (set, putBack) =>
  latest(stopOnMap, ({ loading, answer }) => {
    if (loading) return;
    if (answer) return set(answer);
    toast(UNCOVERED);
    putBack();
  });

export function offerStops(map) {
  const menu = new Popup({
    closeButton: false,
    closeOnClick: false,
    className: "menu",
    offset: -6,
  });

  function choices(stop) {
    const choice = (picture, text, set) => {
      const onclick = () => {
        menu.remove();
        set(stop);
      };
      return h("button", { type: "button", onclick }, icon(picture), text);
    };
    return [
      stop.name && h("p", { dir: "auto" }, stop.name),
      choice("circle-dot", t("Start here"), setStart),
      choice("flag", t("On my way to here"), setDestination),
    ];
  }

  const lookUp = latest(stopOnMap, ({ question, loading, answer }) => {
    if (!question) return;
    const content = answer ? choices(answer) : h("p", loading ? t("Looking up…") : UNCOVERED);
    menu.setDOMContent(h("div", { dir: document.dir }, content));
  });
  menu.on("close", () => lookUp(null));
  map.on("movestart", () => menu.remove());
  map.getContainer().addEventListener("keydown", ({ key }) => key === "Escape" && menu.remove());
  map.on("click", (event) => {
    const { lngLat: at, point } = event;
    const wasOpen = menu.isOpen();
    menu.remove();
    const route = alternativeAt(map, point);
    if (route !== undefined) return update({ route }, { replace: true });
    const place = placeAt(map, point);
    if (place) return openFromMap(map, place, event);
    if (wasOpen) return;
    menu.setLngLat(at).addTo(map);
    lookUp({ lat: at.lat, lon: at.wrap().lng });
  });
}
