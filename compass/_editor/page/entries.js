// The list of entries, and the figure's options below it.

import { $, acceptFiles, html, setText, setValue, svg } from "./dom.js";
import { dropResults } from "./results.js";
import { addEntries, change, entry, putInside, select, state, subscribe } from "./store.js";

export const nameOf = (index) => {
  const { label, use } = state.description.entries[index];
  return state.view?.entries[index]?.text || label || use || "(no label)";
};

function item(index) {
  const icon = svg("svg", { viewBox: "-10 -10 20 20", "aria-hidden": "true" }, svg("path"));
  const button = html("button", { click: () => select(index) }, icon, html("span"));
  acceptFiles(button, (files) => {
    select(index);
    dropResults(files);
  });
  return html("li", {}, button);
}

function move(step) {
  change(({ entries }) => {
    entries.splice(state.selected + step, 0, ...entries.splice(state.selected, 1));
    state.selected += step;
  });
}

function show(what) {
  const { entries, figure = {} } = state.description;
  const list = $("entries");
  while (list.children.length > entries.length) list.lastChild.remove();
  while (list.children.length < entries.length) list.append(item(list.children.length));
  list.querySelectorAll("button").forEach((button, index) => {
    button.setAttribute("aria-current", index === state.selected);
    button.title = nameOf(index);
    setText(button.lastChild, button.title);
    button.querySelector("path").setAttribute("d", state.view?.entries[index]?.icon ?? "");
    button.querySelector("path").setAttribute("fill", state.view?.entries[index]?.color ?? "none");
  });
  const focused = document.activeElement;
  $("up").disabled = state.selected < 1;
  $("down").disabled = state.selected >= entries.length - 1;
  $("duplicate").disabled = $("delete").disabled = !entries.length;
  if (focused.disabled && $("entries-section").contains(focused)) (list.querySelector('[aria-current="true"]') ?? $("add")).focus();
  for (const key of ["venue", "legend", "per_compass"]) setValue($(key), figure[key] ?? "");
  if (what === "history" || focused !== $("width")) setValue($("width"), figure.width ?? "");
  $("opaque").checked = Boolean(figure.opaque);
}

export function setUpEntries() {
  $("add").addEventListener("click", () => {
    const count = state.description.entries.length;
    addEntries([{ label: count ? `Method ${count + 1}` : "Ours" }]);
    $("label").focus();
    $("label").select();
  });
  $("up").addEventListener("click", () => move(-1));
  $("down").addEventListener("click", () => move(1));
  $("delete").addEventListener("click", () => change(({ entries }) => entries.splice(state.selected, 1)));
  $("duplicate").addEventListener("click", () => change(({ entries }) => {
    const copy = structuredClone(entry());
    delete copy.color; // It takes the next free one.
    entries.splice(++state.selected, 0, copy);
  }));

  $("venue").append(...Object.entries(state.vocabulary.venues).map(([value, title]) => html("option", { value }, title)));
  const readers = {
    venue: (input) => input.value,
    width: (input) => input.value.trim(),
    legend: (input) => input.value,
    per_compass: (input) => Number(input.value),
    opaque: (input) => input.checked,
  };
  for (const [key, read] of Object.entries(readers)) {
    $(key).addEventListener("input", () =>
      change((description) => putInside(description, "figure", key, read($(key)) || undefined), key === "width" ? key : null));
  }
  subscribe(show);
}
