// The browser's own position. It is kept out of the address, and so out of links and bookmarks.

import { get } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { longitudeNear, unwrapped } from "../shared/longitude.js";
import { t } from "../shared/words.js";
import { data, NO_START, ownView, refine, state } from "./state.js";
import { toast } from "./toast.js";

const INSTEAD = t("Type a street or click the map to choose your start.");
const MARGIN_DEGREES = 0.01;

export async function isCovered({ lat, lon }) {
  const [west, south, east, north] = unwrapped(data.bounds);
  const nearLon = longitudeNear(Number(lon), (west + east) / 2);

  const within = (value, low, high) =>
    low - MARGIN_DEGREES <= value && value <= high + MARGIN_DEGREES;
  if (!within(lat, south, north) || !within(nearLon, west, east)) return false;
  // Data seldom fills its box, and only the server knows where the streets end.
  return get("reach", { lat, lon, mode: state.mode, max_minutes: 1 }).then(
    () => true,
    ({ code }) => code !== "outside_data",
  );
}

async function locate({ replace }) {
  const chosenStart = () => `${state.lat},${state.lon}`;
  const before = chosenStart();
  byId("locate").setAttribute("aria-busy", true);
  try {
    const { coords } = await new Promise((resolve, reject) =>
      navigator.geolocation.getCurrentPosition(resolve, reject, {
        enableHighAccuracy: true,
        maximumAge: 0,
        timeout: 15_000,
      }),
    );
    const located = { lat: coords.latitude.toFixed(5), lon: coords.longitude.toFixed(5) };
    const covered = await isCovered(located);
    if (chosenStart() !== before) return;
    if (covered) refine({ ...NO_START, located }, { replace });
    else toast(`${t("You are outside the area that this map covers.")} ${INSTEAD}`);
  } catch {
    toast(`${t("The browser did not give your location.")} ${INSTEAD}`);
  } finally {
    byId("locate").removeAttribute("aria-busy");
  }
}

export async function setUpLocation() {
  byId("locate").addEventListener("click", () => locate({ replace: false }));
  // The page never prompts unasked, but uses a permission that it already has.
  const permission = await navigator.permissions?.query({ name: "geolocation" });
  if (permission?.state === "granted" && !state.lat && !ownView()) locate({ replace: true });
}
