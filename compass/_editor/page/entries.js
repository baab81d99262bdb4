// The list of entries.

import { declareBenchmarks } from "./benchmarks.js";
import { $, html, setAttribute, setText, svg } from "./dom.js";
import { canShow, currentTab, forget, isShown, setShown, swap, welcome } from "./outputs.js";
import { change, copy, entry, select, state, subscribe } from "./store.js";

export const nameOf = (index) => {
  const { label, use } = state.description.entries[index];
  return state.view?.entries[index]?.text || label || use || "(no label)";
};

/** A description without entries also takes the options and the outputs of what is imported. */
export function addEntries(entries, { figure = {}, benchmarks = {}, outputs = [] } = {}) {
  if (!entries.length) return;
  change((description) => {
    const isFirst = !description.entries.length;
    if (isFirst && Object.keys(figure).length) description.figure = { ...figure, ...description.figure };
    state.selected = description.entries.length;
    for (const one of copy(entries)) {
      description.entries.push(one);
      welcome(one);
    }
    // Where benchmarks are declared, results that name another would be refused.
    const named = description.entries.flatMap((one) => Object.keys(one.results?.benchmarks ?? {}));
    if (description.benchmarks || (isFirst && Object.keys(benchmarks).length)) {
      declareBenchmarks([...Object.keys(benchmarks), ...named], benchmarks);
    }
    if (isFirst && outputs.length) description.outputs ??= outputs;
  });
}

function item(index) {
  const icon = svg("svg", { viewBox: "-10 -10 20 20", "aria-hidden": "true" }, svg("path"));
  const shown = html("input", { type: "checkbox", change: () => setShown(state.description.entries[index], shown.checked) });
  return html("li", {}, html("button", { click: () => select(index) }, icon, html("span")), shown);
}

function move(step) {
  change(({ entries }) => {
    swap(entry(), entries[state.selected + step]);
    entries.splice(state.selected + step, 0, ...entries.splice(state.selected, 1));
    state.selected += step;
  });
}

/** Scrolls only the list, so that the buttons above it stay where they are. */
function reveal(list, row) {
  if (!row) return;
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  list.scrollTop += Math.max(0, inner.bottom - outer.bottom) + Math.min(0, inner.top - outer.top);
}

function show(what) {
  const { entries } = state.description;
  const list = $("entries");
  const { output, title } = currentTab();
  const shown = entries.filter((one) => isShown(output, one));
  const grows = list.children.length < entries.length;
  while (list.children.length > entries.length) list.lastChild.remove();
  while (list.children.length < entries.length) list.append(item(list.children.length));
  [...list.children].forEach(({ children: [button, box] }, index) => {
    setAttribute(button, "aria-current", index === state.selected);
    button.title = nameOf(index);
    setText(button.lastChild, button.title);
    setAttribute(button.querySelector("path"), "d", state.view?.entries[index]?.icon ?? "");
    setAttribute(button.querySelector("path"), "fill", state.view?.entries[index]?.color ?? "none");
    box.checked = shown.includes(entries[index]);
    box.disabled = box.checked ? shown.length === 1 : !canShow(output, entries[index]);
    box.title = box.ariaLabel = `${button.title} ${output.kind === "compass" ? "on" : "in"} the ${title.toLowerCase()}`;
  });
  if (grows || what === "selection") reveal(list, list.children[state.selected]);
  setText($("shown-in"), entries.length ? `${output.kind === "compass" ? "on" : "in"} the ${title.toLowerCase()}` : "");
  const focused = document.activeElement;
  $("up").disabled = state.selected < 1;
  $("down").disabled = state.selected >= entries.length - 1;
  $("duplicate").disabled = $("delete").disabled = !entries.length;
  if (focused.disabled && $("entries-section").contains(focused)) (list.querySelector('[aria-current="true"]') ?? $("add")).focus();
}

export function setUpEntries() {
  $("add").addEventListener("click", () => {
    const count = state.description.entries.length;
    addEntries([{ label: count ? `Method ${count + 1}` : "Ours" }]);
    $("label").focus({ preventScroll: true }); // The button must stay under the pointer.
    $("label").select();
  });
  $("up").addEventListener("click", () => move(-1));
  $("down").addEventListener("click", () => move(1));
  $("delete").addEventListener("click", () => change(({ entries }) => {
    forget(entry());
    entries.splice(state.selected, 1);
  }));
  $("duplicate").addEventListener("click", () => change(({ entries }) => {
    const { color, shape, ...twin } = copy(entry()); // It takes the next free colour and shape.
    entries.splice(++state.selected, 0, twin);
    welcome(twin);
  }));
  subscribe(show);
  // The options of a table take room from the list.
  new ResizeObserver(() => reveal($("entries"), $("entries").children[state.selected])).observe($("entries"));
}
