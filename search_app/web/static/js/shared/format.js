// Quantities in words.

const number = (value, digits = 0) => value.toLocaleString("en", { maximumFractionDigits: digits });

export function distance(metres) {
  const whole = Math.round(metres);
  const rounded = whole < 100 ? whole : Math.round(whole / 10) * 10;
  return rounded < 1000 ? `${rounded} m` : `${number(metres / 1000, 1)} km`;
}

export function duration(seconds) {
  const minutes = Math.max(1, Math.round(Math.round(seconds) / 60));
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const significant = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export const month = (date) =>
  new Date(date).toLocaleDateString("en", { month: "short", year: "numeric", timeZone: "UTC" });

/** A gap between a route and its start or place is worth a word from this many metres on. */
export const NOTABLE_GAP_M = 40;
