// The picture, which follows every change and is itself a control.

import { $, svg } from "./dom.js";
import { marksAreKnown, toggleLevel, toggleMark, toggleNotApplicable } from "./marks.js";
import { showAnswer } from "./messages.js";
import { ask } from "./server.js";
import { addEntries, announce, entry, state, subscribe, text } from "./store.js";
import { explain } from "./tooltip.js";

const overlay = svg("g", { "aria-hidden": "true" });
let drawnTargets = "";
let shownPanel = 0;
let busy = false;
const lastViews = new WeakMap(); // For each entry, what the server said of it, and of which results.

/** One request at a time; changes made meanwhile go into the next. */
export async function refresh() {
  if (busy) return;
  busy = true;
  $("paper").setAttribute("aria-busy", "true");
  let sent;
  let answer;
  do {
    sent = text();
    answer = await ask("preview", { body: sent });
  } while (sent !== text() && !answer.stopped);
  busy = false;
  $("paper").classList.toggle("stale", Boolean(answer.problems));
  showAnswer("preview", answer);
  const { entries } = state.description;
  if (!answer.problems) {
    state.view = answer;
    entries.forEach((one, index) => lastViews.set(one, { view: answer.entries[index], results: one.results }));
    draw();
  } else if (state.view) {
    // Entries may have moved since the last good preview.
    state.view.entries = entries.map((one) => (lastViews.get(one)?.results === one.results ? lastViews.get(one)?.view : undefined));
  }
  announce("view");
  $("paper").setAttribute("aria-busy", "false");
}

function draw() {
  const picture = new DOMParser().parseFromString(state.view.svg, "image/svg+xml").documentElement;
  const title = picture.querySelector("title"); // A browser would show it over our own tooltips.
  picture.setAttribute("aria-label", title.textContent);
  title.remove();
  const present = $("paper").firstChild;
  if (present) {
    // Only what differs is replaced: laying the text out again is slow, and a click may have begun on the overlay.
    for (const { name, value } of picture.attributes) if (present.getAttribute(name) !== value) present.setAttribute(name, value);
    [...picture.children].forEach((child, index) => child.isEqualNode(present.children[index]) || present.children[index].replaceWith(child));
  } else {
    picture.append(overlay);
    $("paper").append(picture);
  }
  $("paper").classList.toggle("tall", state.view.centers.length > 1);
  if (drawnTargets !== JSON.stringify(state.view.targets)) {
    drawnTargets = JSON.stringify(state.view.targets);
    overlay.replaceChildren(...state.view.targets.map(target));
  }
}

function target({ key, level, area }) {
  function click(event) {
    if (!entry()) addEntries([{ label: "Ours" }]);
    if (!marksAreKnown()) return;
    if (level !== null) toggleLevel(key, level);
    else if (event.shiftKey) toggleNotApplicable(key);
    else toggleMark(key);
  }
  const element = svg("path", { class: "target", d: area, "data-key": key, "data-level": level ?? "", click });
  explain(element, state.vocabulary[level === null ? "measures" : "axes"].find((item) => item.key === key));
  return element;
}

subscribe((what) => {
  if (what === "edit" || what === "history") refresh();
  const panel = state.view?.entries[state.selected]?.panel ?? 0;
  const center = state.view?.centers[panel];
  if (center) overlay.setAttribute("transform", `translate(${center})`);
  if (center && (panel !== shownPanel || what === "selection")) overlay.scrollIntoView({ block: "center" });
  shownPanel = panel;
});
