// The options of the output that the stage shows.

import { showColumns, showHeadings } from "./columns.js";
import { $, capitalised, html, option, setValue, showIfChanged } from "./dom.js";
import { changeOutput, currentTab, removeOutput, tabs } from "./outputs.js";
import { change, put, putInside, state, subscribe } from "./store.js";

const FIGURE_KEYS = ["venue", "width", "legend", "per_compass", "opaque"];
const LABELS = { best: "Best values", label: "Score's name" };

/** Undefined for a field that is empty or off. */
function read(input) {
  if (input.type === "checkbox") return input.checked || undefined;
  if (input.value.trim() === "") return undefined;
  return input.type === "number" || input.id === "per_compass" ? Number(input.value) : input.value.trim();
}

/** What someone is typing stays as they type it. */
function fill(input, value, what) {
  if (input.type === "checkbox") input.checked = Boolean(value);
  else if (what === "history" || input !== document.activeElement) setValue(input, value ?? "");
}

const gestureOf = (input) => (input.matches("select, [type=checkbox]") ? null : `${state.tab}:${input.id}`);

function field(key, { type, enum: values, minimum, maximum, description }) {
  const attributes = {
    id: `output-${key}`,
    title: description,
    input: ({ target }) => changeOutput((output) => put(output, key, read(target) ?? (key === "file" ? "" : undefined)), gestureOf(target)),
  };
  const kinds = { boolean: { type: "checkbox", role: "switch" }, integer: { type: "number", min: minimum, max: maximum, placeholder: "automatic" } };
  const control = values
    ? html("select", attributes, option("", "Default"), ...values.map((value) => option(value)))
    : html("input", { ...attributes, ...kinds[type], spellcheck: "false" });
  return [html("label", { for: attributes.id }, LABELS[key] ?? capitalised(key)), control];
}

function show(what) {
  const { key, title, index, output } = currentTab();
  $("figure").hidden = key !== "compass";
  $("options").hidden = key === "compass";
  if (key === "compass") return FIGURE_KEYS.forEach((name) => fill($(name), output[name] ?? state.description.figure?.[name], what));

  const { keys } = state.vocabulary.outputs[output.kind];
  const hasHeadings = ["table", "curves", "matrices"].includes(output.kind);
  showIfChanged($("options"), key, () => [
    html("h2", {}, title),
    html("label", { for: "declared", title: "Whether the description declares it, so that `cleva-compass build` writes it." }, "In the paper"),
    html("input", { id: "declared", type: "checkbox", role: "switch", change: ({ target }) => (target.checked ? changeOutput(() => {}) : removeOutput()) }),
    ...Object.entries(keys).flatMap(([name, schema]) => field(name, schema)),
    ...(output.kind === "table" ? [html("fieldset", { id: "columns" })] : []),
    ...(hasHeadings ? [html("details", { id: "headings" })] : []),
  ]);
  $("declared").checked = index >= 0;
  for (const name of Object.keys(keys)) fill($(`output-${name}`), output[name], what);
  if (output.kind === "table") showColumns();
  if (hasHeadings) showHeadings(what);
}

export function setUpOptions() {
  $("venue").append(...Object.entries(state.vocabulary.venues).map(([value, title]) => option(value, title)));
  for (const key of FIGURE_KEYS) {
    $(key).addEventListener("input", () => change((description) => {
      // A key of the declared compass overrides the same key of `figure`, so the field changes the one that is in force.
      const { output } = tabs()[0];
      const isOwn = key in output;
      if (isOwn) put(output, key, read($(key)));
      if (!isOwn || read($(key)) === undefined) putInside(description, "figure", key, read($(key)));
    }, gestureOf($(key))));
  }
  subscribe(show);
}
