// Elements are built from nodes and never from markup, so that names and reviews stay text.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("a.button", { href, onclick }, "Text")`. The attributes are optional. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/** `svg("circle", { r: 4 })`: an element of a drawing. */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#icon-${name}` }));

/** Replaces the content. Focus stays with the same `data-key`, or goes to `spare` or the container. */
export function fill(container, children, spare) {
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  container.replaceChildren(...present([children]));
  if (!focused) return;
  const heir = keyed(container, focused.dataset.key) ?? spare ?? container;
  if (heir === container) container.tabIndex = -1;
  heir.focus({ preventScroll: true });
}

export function keyed(container, key) {
  return key ? container.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
}

/** Sets a menu's `[value, text]` choices, and keeps `chosen` among them. */
export function setOptions(select, options, chosen, textOf = String) {
  const all = options.some(([value]) => value === chosen)
    ? options
    : [...options, [chosen, textOf(chosen)]];
  select.replaceChildren(...all.map(([value, text]) => new Option(text, value)));
  select.value = chosen;
}
