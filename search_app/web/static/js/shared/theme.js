// Light or dark: the system's choice, until the visitor makes their own.

import { recall, remember } from "./storage.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
const button = document.getElementById("theme");
const listeners = [];
let chosen = recall("theme");

export const theme = () => (chosen === "dark" || chosen === "light" ? chosen : systemTheme());

export const onThemeChange = (listener) => listeners.push(listener);

function apply() {
  document.documentElement.dataset.theme = theme();
  button.setAttribute("aria-pressed", theme() === "dark");
  for (const listener of listeners) listener();
}

button.addEventListener("click", () => {
  const next = theme() === "dark" ? "light" : "dark";
  chosen = next === systemTheme() ? null : next;
  remember("theme", chosen);
  apply();
});
systemIsDark.addEventListener("change", apply);
apply();
