// The view that the visitor moves the map to: kept in the address, and offered for searching.

import { updateScene } from "../search/scene.js";
import { coveredPx } from "../search/sheet.js";
import { ownView, update, viewing, watch } from "../search/state.js";
import { origin } from "../search/understood.js";
import { wrapped } from "../shared/longitude.js";
import { isOnEarth, lngLat } from "./base.js";

/** The view as the map's options, or null if there is none or it is no view. */
export function ownCamera() {
  const [zoom, lat, lon] = ownView().split("/").map(Number);
  return zoom >= 0 && isOnEarth({ lat, lon }) ? { zoom, center: [lon, lat] } : null;
}

/** The part of the map that the sheet leaves in sight. */
function areaOf(map) {
  const { clientWidth: width, clientHeight } = map.getContainer();
  const height = clientHeight - coveredPx();
  const corners = [map.unproject([0, height]), map.unproject([width, 0])];
  const box = wrapped(corners.flatMap((corner) => corner.toArray()));
  const { lat, lng } = map.unproject([width / 2, height / 2]).wrap();
  const start = isOnEarth(origin()) && map.project(lngLat(origin()));
  return {
    bbox: box.map((degrees) => degrees.toFixed(5)).join(),
    middle: { lat: lat.toFixed(5), lon: lng.toFixed(5) },
    holdsStart: start && start.x >= 0 && start.x <= width && start.y >= 0 && start.y <= height,
  };
}

export function followOwnView(map) {
  let isVisitors = false;
  let shown;
  const notice = ({ originalEvent }) => {
    isVisitors ||= Boolean(originalEvent);
  };
  // A slow turn of the wheel starts a move that carries no event of the visitor's.
  for (const event of ["movestart", "wheel"]) map.on(event, notice);
  function keepView() {
    if (!isVisitors) return;
    isVisitors = false;
    const { lat, lng } = map.getCenter().wrap();
    shown = `${map.getZoom().toFixed(2)}/${lat.toFixed(5)}/${lng.toFixed(5)}`;
    update(viewing(shown), { replace: true });
  }
  map.on("moveend", keepView);
  // The library reports no end to a drag that is let go over the list or a control.
  addEventListener("mouseup", ({ target }) => {
    if (!map.getCanvasContainer().contains(target)) keepView();
  });
  watch(() => {
    const camera = ownCamera();
    if (camera && ownView() !== shown) map.jumpTo(camera);
    shown = ownView();
    updateScene({ area: camera && areaOf(map) });
  });
}
