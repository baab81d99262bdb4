// The selected entry's runs and metrics for each benchmark, and the messages about every entry's results.

import { benchmarkNames } from "./benchmarks.js";
import { $, capitalised, counted, html, option, setText, showIfChanged } from "./dom.js";
import { addMessages, leadTo, messagesOf } from "./messages.js";
import { openReading, spelled, valuesOf } from "./reading.js";
import { BY_SUBFOLDER, changeSources, choose, fetchList, forgetLists, listOf, removeResults, removeSources, subfoldersOf } from "./runs.js";
import { shownOutput } from "./stage.js";
import { entry, state, subscribe } from "./store.js";

const sourceAt = (index) => listOf(entry()).sources[index];

function runRow({ index, kind, name, choices, runs }) {
  const said = Object.entries(choices).map(([key, value]) => `${key.replaceAll("_", " ")}: ${spelled(key, value)}`);
  return html("li", { class: runs ? "run" : "run unused" },
    html("span", { title: name }, name),
    html("span", { class: "badge" }, !runs ? "not used" : runs > 1 && kind === "dropped" ? counted(runs, "run") : ""),
    html("button", { class: "quiet", "aria-label": `Read ${name} as…`, click: () => openReading(entry(), sourceAt(index)) }, "Read as…"),
    html("button", { class: "quiet", "aria-label": `Remove ${name}`, title: "Remove", click: () => removeSources(entry(), [sourceAt(index)]) }, "×"),
    html("small", {}, said.join("; ")));
}

/** One benchmark's runs and metrics. `givers` are the indices of the sources that give its scores. */
function benchmarkPart({ name, rows, givers, found }) {
  const direction = html("input", {
    type: "checkbox",
    async change() {
      if (!await choose(entry(), givers.map(sourceAt), { higher_is_better: !direction.checked })) direction.checked = found.lower;
    },
  });
  Object.assign(direction, { checked: Boolean(found?.lower), disabled: !givers.length });
  const size = found?.tasks ? `${counted(found.tasks, "task")}, ${counted(found.runs, "run")}` : "";
  return html("div", { class: "benchmark", role: "group", "aria-label": name || "Runs" },
    ...(name ? [html("h3", {}, name)] : []),
    html("ul", {}, ...rows.map(runRow)),
    ...(found ? [html("div", { class: "row" }, html("span", {}, size), html("label", { class: "row" }, direction, "Lower is better"))] : []),
    html("table", {}, ...Object.entries(found?.metrics ?? {}).map(([metric, value]) =>
      html("tr", {}, html("th", { scope: "row" }, metric.replaceAll("_", " ")), html("td", {}, value)))));
}

function show() {
  if (!entry()) return;
  fetchList(entry());
  const { sources = [], reports } = listOf(entry()) ?? {};
  const view = entry().results && state.view?.entries[state.selected];
  const rows = sources.map(({ kind, name, choices, benchmark }, index) => ({ index, kind, name, choices, benchmark, runs: reports[index].runs }));
  const names = new Set([...rows.map((row) => row.benchmark), ...(view?.benchmarks ?? []).map((found) => found.name)]);
  const parts = [...names].map((name) => ({
    name,
    rows: rows.filter((row) => row.benchmark === name),
    givers: rows.filter((row) => row.runs && [name, ""].includes(row.benchmark)).map((row) => row.index),
    found: view?.benchmarks.find((found) => found.name === name),
  }));
  showIfChanged($("metrics"), parts, () => parts.map(benchmarkPart));
  $("remove-results").hidden = !entry().results && !rows.length;
  setText($("results-summary"), view
    ? `Fills: ${view.fills.join(", ") || "nothing"}.`
    : "Drop result files or a folder here: score matrices, or what a framework such as Avalanche or PyCIL wrote. Each adds its runs.");

  const known = benchmarkNames();
  showIfChanged($("benchmarks"), known, () => known.map((name) => option(name)));
}

const repeats = (message, other) => Boolean(other.message) && message.text.endsWith(other.message);

/** A source's messages, each with the buttons that answer it. */
function sourceMessages(one, source, { messages, runs, readable }, index) {
  const answers = (key) => Object.fromEntries(Object.entries(valuesOf(key)).map(([label, value]) =>
    [`${capitalised(key)}: ${label}`, () => choose(one, [source], { [key]: value })]));
  const isRival = (other) => other.benchmark === source.benchmark || !other.benchmark || !source.benchmark;
  const replace = () => changeSources(one, (sources, reports) => sources.filter((other, k) => !(reports[k].runs && isRival(other))));
  const unused = { ...(readable && { "Replace the other runs": replace }), Remove: () => removeSources(one, [source]) };
  // The runs of several subfolders are averaged, with a warning, unless the subfolders are known as benchmarks.
  const canSplit = !source.choices.file && !state.description.benchmarks && subfoldersOf(source).length > 1;
  const split = { "Each subfolder is a benchmark": () => choose(one, [source], BY_SUBFOLDER, "") };
  const isExplained = runs || messages.some(({ kind }) => kind === "error");
  const shorter = isExplained ? [] : [{ kind: "warning", message: "This is not used, since it has fewer tasks than the other runs." }];
  // Named files may have changed on disk since the list was made.
  const holds = (message) => source.kind !== "named" || messagesOf(state.checked).some((other) => repeats(other, message));
  return [...shorter, ...messages].filter(holds).map((message) => ({
    ...message,
    text: message.file ? message.text : `${source.name}: ${message.message}`,
    actions: { ...answers(message.key), ...(canSplit && !message.key && split), "Read as…": () => openReading(one, source), ...(!runs && unused), ...leadTo(index) },
  }));
}

/** Buttons that move an entry's runs without a benchmark to one. Paths get theirs in the description's file. */
function benchmarkAnswers(index) {
  const one = state.description.entries[index];
  const movable = (one && listOf(one)?.sources.filter(({ kind, benchmark }) => kind !== "named" && !benchmark)) ?? [];
  return Object.fromEntries((movable.length ? benchmarkNames() : []).map((name) => [`Benchmark: ${name}`, () => choose(one, movable, {}, name)]));
}

/** The messages of all lists of runs, and then those about the description that do not repeat one of these. */
function messages() {
  const ofRuns = state.description.entries.map((one, index) => {
    const { sources = [], reports, messages = [] } = listOf(one) ?? {};
    const own = sources.flatMap((source, k) => sourceMessages(one, source, reports[k], index));
    return [...own, ...messages.map((message) => ({ ...message, actions: leadTo(index) }))];
  });
  // The output on the stage may not be declared yet. Then it has messages that the description itself does not get.
  const ofDescription = [state.checked, shownOutput() ?? {}].flatMap(messagesOf).flatMap((message) => {
    const [section, index] = message.path ?? [];
    const said = section === "entries" ? ofRuns[index] ?? [] : ofRuns.flat();
    if (said.some((other) => repeats(message, other))) return [];
    if (section !== "entries" || index === undefined) return message;
    return { ...message, actions: { ...(message.key === "benchmark" && benchmarkAnswers(index)), ...leadTo(index) } };
  });
  return [...ofRuns.flat(), ...ofDescription];
}

export function setUpResults() {
  $("remove-results").addEventListener("click", () => {
    removeResults(entry());
    $("choose-results").focus();
  });
  addMessages(messages);
  // The benchmark for the next files is chosen for one entry.
  subscribe((what) => what === "selection" && ($("benchmark").value = ""));
  subscribe((what) => what === "referred" && forgetLists());
  subscribe(show);
}
