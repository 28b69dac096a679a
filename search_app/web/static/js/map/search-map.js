// The visitors' map: follows the scene, and turns clicks and drags into a new start or destination.

import { Popup } from "../../vendor/maplibre-gl.mjs";
import { scene, watchScene } from "../search/scene.js";
import { coveredPx, isPhone } from "../search/sheet.js";
import { data, destination, isForYou, update, watch } from "../search/state.js";
import { setDestination, setStart } from "../search/trip.js";
import { origin } from "../search/understood.js";
import { h, icon } from "../shared/dom.js";
import { boundsOf, createMap, draggablePin, isOnEarth, lngLat, startPin } from "./base.js";
import { resultPins } from "./pins.js";
import { alternativeAt, routeLines } from "./routes.js";

const CLOSEST_ZOOMS = { list: 16.3, place: 17 };
const heading = () => (isForYou() ? null : destination());

function padding() {
  if (!isPhone.matches) return { top: 120, right: 110, bottom: 70, left: 90 };
  const share = Math.min(1, innerHeight / 700);
  return { top: 155 * share, right: 40, bottom: coveredPx() + 30 * share, left: 40 };
}

/** All that the present view is about. */
function subjectBounds() {
  const { places, chosen, routes, outline } = scene;
  const features = chosen ? [chosen, routes?.options, routes?.onward] : [places, outline];
  const geometries = features.flat().flatMap((feature) => {
    const route = chosen ? null : feature?.properties.route;
    return [feature?.geometry, route].filter(Boolean);
  });
  const stops = [origin(), heading()].filter((stop) => stop && isOnEarth(stop)).map(lngLat);
  // A start that led to nothing may be far from the data, where the map is blank.
  const frame = geometries.length ? [] : [lngLat(data.centre)];
  return boundsOf([geometries.map(({ coordinates }) => coordinates), stops, frame]);
}

const framing = () => ({
  padding: padding(),
  maxZoom: CLOSEST_ZOOMS[scene.chosen ? "place" : "list"],
});

function offerStops(map) {
  const menu = new Popup({
    closeButton: false,
    closeOnClick: false,
    className: "menu",
    offset: -6,
  });
  map.on("movestart", () => menu.remove());
  map.getContainer().addEventListener("keydown", ({ key }) => key === "Escape" && menu.remove());
  map.on("click", ({ lngLat: at, point }) => {
    if (menu.isOpen()) return menu.remove();
    const route = alternativeAt(map, point);
    if (route !== undefined) return update({ route }, { replace: true });
    const choice = (picture, text, set) => {
      const onclick = () => {
        menu.remove();
        set({ lat: at.lat, lon: at.wrap().lng });
      };
      return h("button", { type: "button", onclick }, icon(picture), text);
    };
    const choices = [
      choice("circle-dot", "Start here", setStart),
      choice("flag", "On my way to here", setDestination),
    ];
    menu.setLngLat(at).setDOMContent(h("div", choices)).addTo(map);
  });
}

export async function showMap() {
  const map = await createMap(data, { bounds: subjectBounds(), fitBoundsOptions: framing() });
  if (!map) return;
  const drawLines = routeLines(map);
  const drawPins = resultPins(map);
  const moveStart = draggablePin(map, startPin(), setStart);
  const flag = h("div.end-pin", { role: "img", "aria-label": "Destination" }, icon("flag"));
  const moveDestination = draggablePin(map, flag, setDestination);
  offerStops(map);

  let framed = String(subjectBounds().toArray());
  function reframe() {
    const bounds = subjectBounds();
    if (String(bounds.toArray()) === framed) return;
    framed = String(bounds.toArray());
    map.fitBounds(bounds, { ...framing(), duration: 500 });
  }

  function showStep(center) {
    const { top, bottom } = padding();
    map.easeTo({ center, zoom: Math.max(map.getZoom(), 17), offset: [0, (top - bottom) / 2] });
  }

  watchScene((changes) => {
    if (changes.trip) moveStart(origin());
    drawLines(changes);
    drawPins(changes);
    if (changes.step) showStep(changes.step);
    else if (["places", "chosen", "routes", "outline"].some((part) => part in changes)) reframe();
  });
  watch(() => {
    moveStart(origin());
    moveDestination(heading());
    drawLines({});
  });
}
