// Builds elements. Children are nodes or text, so that a label can never become markup.

export const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Setting the same text again would cost a layout and a repaint. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

/** Sets a field's value without moving the caret of someone who is typing in it. */
export function setValue(input, value) {
  if (input.value !== String(value)) input.value = value;
}

const outlines = new WeakMap();

/** Fills an element anew only if `outline` differs from the last time, which keeps the focus and spares a screen reader. */
export function showIfChanged(element, outline, children) {
  if (outlines.get(element) === JSON.stringify(outline)) return;
  outlines.set(element, JSON.stringify(outline));
  const controls = () => [...element.querySelectorAll("button, input, select")];
  const focused = controls().indexOf(document.activeElement);
  element.replaceChildren(...children());
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus();
}

export const option = (value, label = value) => html("option", { value }, String(label));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (key) => key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");

export function offerDownload(blob, name) {
  const link = html("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const parseSvg = (source) => new DOMParser().parseFromString(source, "image/svg+xml").documentElement;

/** Draws the server's SVG into `holder`. Only what differs is replaced, since laying the text out again is slow. */
export function drawSvg(holder, source, ...overlays) {
  const picture = parseSvg(source);
  const title = picture.querySelector("title"); // A browser would show it over our own tooltips.
  picture.setAttribute("aria-label", title.textContent);
  title.remove();
  const present = holder.querySelector("svg");
  if (present?.children.length !== picture.children.length + overlays.length) {
    picture.append(...overlays);
    return holder.replaceChildren(picture);
  }
  for (const { name, value } of picture.attributes) setAttribute(present, name, value);
  [...picture.children].forEach((child, index) => child.isEqualNode(present.children[index]) || present.children[index].replaceWith(child));
}
