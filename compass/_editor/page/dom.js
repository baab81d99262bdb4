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

/** Sets a field's value without moving the caret of someone who is typing in it. */
export function setValue(input, value) {
  if (input.value !== String(value)) input.value = value;
}

/** Hands the files that are dropped on an element to `receive`. */
export function acceptFiles(element, receive) {
  element.addEventListener("dragover", (event) => {
    event.preventDefault();
    event.stopPropagation();
    element.classList.add("dropping");
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", (event) => {
    event.preventDefault();
    event.stopPropagation();
    element.classList.remove("dropping");
    if (event.dataTransfer.files.length) receive([...event.dataTransfer.files]);
  });
}

/** Makes a button open a hidden file input. */
export function chooseFiles(button, input, receive) {
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) receive(files);
  });
}
