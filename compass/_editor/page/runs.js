// Each entry's list of runs. The server makes the entry's `results` from that list, so nothing outlives its file.
//
// A list has `sources`, the server's `reports` on them, `messages` about them all, and `base`: the `results` that the
// entry had before the list was first changed. A source is a dropped file or folder, a stored run, or the named paths.

import { benchmarkNames, declareBenchmarks } from "./benchmarks.js";
import { failure, messagesOf, report, warning } from "./messages.js";
import { queue, upload } from "./server.js";
import { announce, change, put, state } from "./store.js";

// An entry holds its list under this key. So Undo and Duplicate keep the list, and JSON leaves it out.
const LIST = Symbol("runs");
const EMPTY = { base: {}, sources: [], reports: [], messages: [] };
let unchanged = new WeakMap(); // For `results` that came with the description: their list, once the server has made it.
const inTurn = queue();

/** An entry's list of runs. For results that came with the description, it is undefined until `fetchList` has fetched it. */
export const listOf = (entry) => entry[LIST] ?? (entry.results ? unchanged.get(entry.results) : EMPTY);

function send(base, sources) {
  const { definition, benchmarks = {} } = state.description;
  const declared = Object.keys(benchmarks);
  const list = {
    definition,
    results: base,
    benchmarks: declared.length ? [...declared, ...(sources ?? []).map(({ benchmark }) => benchmark)].filter(Boolean) : [],
    sources: sources?.map((source) => ({ ...source, files: source.files.map(({ name }) => name) })),
  };
  return upload("runs", sources?.flatMap(({ files }) => files) ?? [], { list });
}

async function known(entry) {
  const base = entry.results;
  if (!listOf(entry)) {
    const answer = await send(base);
    const { sources = [], reports = [] } = answer;
    unchanged.set(base, { base, sources, reports, messages: answer.problems ? messagesOf(answer) : [] });
    announce("status");
  }
  return listOf(entry);
}

/** Makes `fetchList` ask again, since files that the description names have changed. */
export const forgetLists = () => inTurn(() => {
  unchanged = new WeakMap();
  announce("status");
});

export const fetchList = (entry) => listOf(entry) || inTurn(() => known(entry));

/** `edit` gives the new sources from the present ones. Resolves to true if the change was made. */
export const changeSources = (entry, edit) => inTurn(async () => {
  const list = await known(entry);
  const sources = edit(list.sources, list.reports);
  const answer = await send(list.base, sources);
  if (answer.problems) return report(failure("The runs stay as they were."), ...messagesOf(answer));
  if (!state.description.entries.includes(entry)) return report(warning("The entry changed while its files were read, so its runs stay as they were."));
  state.outcome = [];
  change(({ benchmarks }) => {
    put(entry, "results", Object.keys(answer.results).length ? answer.results : undefined);
    entry[LIST] = { base: list.base, sources, reports: answer.reports, messages: answer.messages };
    if (benchmarks) declareBenchmarks(Object.keys(answer.results.benchmarks ?? {}));
  });
  return true;
});

/** The choice that makes each subfolder of a dropped folder a benchmark. */
export const BY_SUBFOLDER = { file: "{benchmark}/**" };
export const subfoldersOf = ({ files }) => [...new Set(files.flatMap(({ name }) => name.split("/").slice(1, -1).slice(0, 1)))];

/** A folder is split if one of its subfolders has the name of a benchmark. Anything else goes to `benchmark`. */
export const addRuns = (entry, dropped, benchmark) => changeSources(entry, (sources) => [...sources, ...dropped.map((source) => {
  const isSplit = subfoldersOf(source).some((name) => name === benchmark || benchmarkNames().includes(name));
  return { kind: "dropped", benchmark: isSplit ? "" : benchmark, choices: isSplit ? BY_SUBFOLDER : {}, ...source };
})]);

/** Choices and new lists replace a source's object. A dropped source keeps its `files`, and any other its place in `base`. */
const isSame = (a, b) => a.kind === b.kind && (a.kind === "dropped" ? a.files === b.files : a.slot === b.slot && a.index === b.index);

export const removeSources = (entry, removed) => changeSources(entry, (sources) => sources.filter((source) => !removed.some((one) => isSame(one, source))));

/** Sets choices, and perhaps the benchmark, of the sources `chosen`. An undefined choice is removed. */
export const choose = (entry, chosen, choices, benchmark) => changeSources(entry, (sources, reports) => sources.map((source, index) => {
  if (!chosen.some((one) => isSame(one, source))) return source;
  const all = Object.entries({ ...source.choices, ...choices }).filter(([key, value]) => value !== undefined && reports[index].offered.includes(key));
  return { ...source, choices: Object.fromEntries(all), benchmark: source.kind === "named" ? source.benchmark : benchmark ?? source.benchmark };
}));

export const removeResults = (entry) => inTurn(() => change(() => {
  delete entry.results;
  delete entry[LIST];
}));
