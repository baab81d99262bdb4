// The controls of the selected entry.

import { $, html, setText, setValue } from "./dom.js";
import { levelOf, levelWords, markOf, marksAreKnown, setLevel, toggleMark, toggleNotApplicable } from "./marks.js";
import { change, entry, put, state, subscribe } from "./store.js";
import { explain } from "./tooltip.js";

const levelLabels = () => ["none", ...state.vocabulary.levels.map((level) => level.label)];

function axisRow(axis) {
  const { levels, top } = state.vocabulary;
  const radio = (value, index) => html("label", {}, html("input", {
    type: "radio", name: axis.key, value, "aria-label": `${axis.label}: ${levelLabels()[index]}`, change: () => setLevel(axis.key, value),
  }));
  const number = () => html("input", {
    type: "number", min: 0, max: top, step: "any", "aria-label": axis.label,
    input: (event) => setLevel(axis.key, Number(event.target.value), `${state.selected}:${axis.key}`),
  });
  const group = levels.length ? { role: "radiogroup", "aria-label": axis.label } : {};
  return html("div", { class: "axis", ...group }, html("span", {}, axis.label), ...(levels.length ? levelWords().map(radio) : [number()]));
}

function measureRow({ key, label }) {
  return html("div", { class: "measure" },
    html("label", {}, html("input", { type: "checkbox", role: "switch", change: () => toggleMark(key) }), label),
    html("span", { class: "badge" }),
    html("button", { class: "quiet", "aria-label": `${label}: not applicable`, click: () => toggleNotApplicable(key) }, "n/a"));
}

function show(what) {
  $("nothing").hidden = Boolean(entry());
  $("entry").hidden = !entry();
  if (!entry()) return;
  const view = state.view?.entries[state.selected];
  // What someone is typing stays as they type it.
  const fill = (input, value) => (input !== document.activeElement || what === "history" || what === "selection") && setValue(input, value);
  fill($("label"), entry().label ?? "");
  $("label").placeholder = entry().use ? view?.text ?? "" : "";
  fill($("cite"), [entry().cite ?? []].flat().join(", "));

  const color = entry().color ?? "";
  const own = $("color").lastChild;
  own.hidden = !color.startsWith("#");
  own.value = own.hidden ? "#" : color;
  setText(own, own.value);
  setValue($("color"), color);
  fill($("custom"), (view?.color ?? "#000000").toLowerCase());

  $("axes").inert = $("measures").inert = !marksAreKnown();
  state.vocabulary.axes.forEach(({ key }, index) => {
    for (const input of $("axes").children[index].querySelectorAll("input")) {
      if (input.type === "radio") input.checked = input.value === levelOf(key);
      else fill(input, levelOf(key));
    }
  });
  state.vocabulary.measures.forEach(({ key }, index) => {
    const row = $("measures").children[index];
    const { mark, source, stated } = markOf(key);
    row.querySelector("input").checked = mark === true;
    row.querySelector("button").setAttribute("aria-pressed", mark === "n/a");
    row.classList.toggle("automatic", source === "results" && !stated);
    setText(row.querySelector(".badge"), source && stated ? "by hand" : source === "results" ? "results" : "");
  });
}

export function setUpInspector() {
  const { axes, measures, levels, top, colors } = state.vocabulary;
  const headings = levels.length ? levelLabels() : [`0 to ${top}`];
  const columns = !levels.length ? "80px" : levels.length === 2 ? "30px 60px 70px" : `repeat(${headings.length}, ${170 / headings.length}px)`;
  $("entry").style.setProperty("--columns", columns);
  $("axes-head").append(...headings.map((heading) => html("span", { title: heading }, heading)));
  for (const [list, items, row] of [[$("axes"), axes, axisRow], [$("measures"), measures, measureRow]]) {
    for (const item of items) explain(list.appendChild(row(item)), item);
  }
  $("color").append(html("option", { value: "" }, "Automatic"), ...Object.keys(colors).map((name) => html("option", {}, name)), html("option"));

  const bind = (id, key, read) => $(id).addEventListener("input", () =>
    change(() => put(entry(), key, read($(id).value)), id === "color" ? null : `${state.selected}:${id}`));
  bind("label", "label", (value) => (value === "" && entry().use ? undefined : value));
  bind("cite", "cite", (value) => value.match(/[^\s,]+/g) ?? undefined);
  bind("color", "color", (value) => value || undefined);
  bind("custom", "color", (value) => value.toUpperCase());
  subscribe(show);
}
