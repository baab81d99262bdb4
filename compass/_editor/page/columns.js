// The table's columns, and the headings of columns and benchmarks.

import { benchmarkNames, setHeading } from "./benchmarks.js";
import { $, capitalised, html, setValue, showIfChanged } from "./dom.js";
import { changeOutput, currentTab } from "./outputs.js";
import { shownOutput } from "./stage.js";
import { change, put, state } from "./store.js";

const LEVELS = " | "; // Separates the levels of a benchmark's heading in its field.
const unticked = new Map(); // By tab and metric: the columns that were switched off, so that they return with their keys.

/** A column is the name of a metric, or an object with `metric` and keys such as `heading`. */
const metricOf = (column) => column.metric ?? column;
const chosenColumns = () => currentTab().output.columns ?? shownOutput()?.columns ?? [];

function toggleColumn(name, isTicked) {
  const [key, columns] = [`${currentTab().key}:${name}`, chosenColumns()];
  const others = columns.filter((column) => metricOf(column) !== name);
  if (!isTicked) unticked.set(key, columns.filter((column) => metricOf(column) === name));
  changeOutput((output) => (output.columns = isTicked ? [...others, ...unticked.get(key) ?? [name]] : others));
}

export function showColumns() {
  const chosen = chosenColumns().map(metricOf);
  const present = [...$("columns").querySelectorAll("input")].map((box) => box.value);
  const names = [...new Set([...(shownOutput()?.available ?? present), ...chosen])];
  const row = (name) => html("label", { class: "row" },
    html("input", { type: "checkbox", value: name, change: ({ target }) => toggleColumn(name, target.checked) }), capitalised(name));
  showIfChanged($("columns"), names, () => [html("legend", {}, "Columns"), ...names.map(row)]);
  $("columns").hidden = !names.length;
  for (const box of $("columns").querySelectorAll("input")) {
    box.checked = chosen.includes(box.value);
    box.disabled = box.checked && chosen.length === 1;
  }
}

function columnHeading(column, index) {
  function set(typed, gesture) {
    const columns = chosenColumns();
    const keys = typeof columns[index] === "string" ? { metric: columns[index] } : { ...columns[index] };
    put(keys, "heading", typed || undefined);
    changeOutput((output) => (output.columns = columns.with(index, Object.keys(keys).length > 1 ? keys : keys.metric)), gesture);
  }
  return { name: capitalised(metricOf(column)), value: column.heading ?? "", placeholder: "automatic", set };
}

function benchmarkHeading(name) {
  function set(typed, gesture) {
    const levels = typed.split(LEVELS).map((level) => level.trim());
    change(() => setHeading(name, levels.length > 1 ? levels : typed || name), gesture);
  }
  const heading = [Object.entries(state.description.benchmarks ?? {}).find(([key]) => key === name)?.[1] ?? name].flat().join(LEVELS);
  return { name, value: heading === name ? "" : heading, placeholder: name, set };
}

const headings = () => [...(currentTab().output.kind === "table" ? chosenColumns().map(columnHeading) : []), ...benchmarkNames().map(benchmarkHeading)];

export function showHeadings(what) {
  const fields = headings();
  const row = ({ name, placeholder }, index) => html("label", { title: name }, html("span", {}, name), html("input", {
    placeholder,
    spellcheck: "false",
    "aria-label": `Heading of ${name}`,
    input: ({ target }) => headings()[index].set(target.value.trim(), `${state.tab}:heading:${index}`),
  }));
  showIfChanged($("headings"), fields.map(({ name }) => name), () => [html("summary", {}, "Headings"), ...fields.map(row)]);
  $("headings").hidden = !fields.length;
  $("headings").querySelectorAll("input").forEach((input, index) => {
    if (what === "history" || input !== document.activeElement) setValue(input, fields[index].value);
  });
}
