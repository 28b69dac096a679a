// Quantities, dates and times as the visitor's locale writes them.

import { t } from "./words.js";

const { lang, dataset } = document.documentElement;
const [SHORT_UNIT, LONG_UNIT] = dataset.units.split(" ");
const METRES = { meter: 1, kilometer: 1000, foot: 0.3048, yard: 0.9144, mile: 1609.344 };

export const isMetric = SHORT_UNIT === "meter";

const inUnit = (amount, unit) =>
  amount.toLocaleString(lang, { style: "unit", unit, maximumFractionDigits: 1 });

export function distance(metres) {
  const whole = Math.round(metres / METRES[SHORT_UNIT]);
  const rounded = whole < 100 ? whole : Math.round(whole / 10) * 10;
  if (rounded < 1000) return inUnit(rounded, SHORT_UNIT);
  return inUnit(metres / METRES[LONG_UNIT], LONG_UNIT);
}

export function duration(seconds) {
  const total = Math.max(1, Math.round(Math.round(seconds) / 60));
  const [hours, minutes] = [Math.floor(total / 60), total % 60];
  const parts = [hours && inUnit(hours, "hour"), minutes && inUnit(minutes, "minute")];
  return parts.filter(Boolean).join(" ");
}

// Dates and times come by the place's own clocks. Read as UTC, they are not moved to the visitor's.
export const day = (date, fields) =>
  new Date(date.slice(0, 10)).toLocaleDateString(lang, { ...fields, timeZone: "UTC" });

/** A time that is given as HH:MM. */
export function clock(time) {
  if (dataset.hours === "24") return time;
  const style = { hour: "numeric", minute: "2-digit", hourCycle: "h12", timeZone: "UTC" };
  return new Date(`2000-01-01T${time}Z`).toLocaleTimeString(lang, style);
}

export const listed = (texts) => new Intl.ListFormat(lang, { style: "narrow" }).format(texts);

export const numeral = (value, decimals = 0) =>
  value.toLocaleString(lang, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

export const significant = (value) => value.toLocaleString(lang, { maximumSignificantDigits: 3 });

export const capitalised = (text) => text.charAt(0).toLocaleUpperCase(lang) + text.slice(1);

export const fullName = ({ name, sample }) => (sample ? t("{name} (sample)", { name }) : name);

/** In English only, for the analysts' page. */
export const counted = (count, noun) => `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A gap between a route and its start or place is worth a word from this many metres on. */
export const NOTABLE_GAP_M = 40;
