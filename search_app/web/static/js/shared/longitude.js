// Longitudes around the 180th meridian. A box that crosses it has its west above its east.

/** The same meridian, numbered within half a turn of `reference`, so perhaps past ±180. */
export const longitudeNear = (lon, reference) => lon + 360 * Math.round((reference - lon) / 360);

/** A box whose east is never below its west, as maps and sums need it. */
export const unwrapped = ([west, south, east, north]) => [
  west,
  south,
  east < west ? east + 360 : east,
  north,
];

/** A box within ±180, as the API takes it. */
export function wrapped([west, south, east, north]) {
  if (east - west >= 360) return [-180, south, 180, north];
  return [longitudeNear(west, 0), south, longitudeNear(east, 0), north];
}
