// The description's `outputs`: which there are, and which entries they name.

import { capitalised } from "./dom.js";
import { stringify } from "./json.js";
import { change, copy, put, state } from "./store.js";

const ALWAYS_OFFERED = ["compass", "table", "curves"];
const LISTS_OF_IDS = ["entries", "repeat"];

// Under this key the description holds, by kind, the output that was last switched off. Undo restores it, and it is never saved.
const SWITCHED_OFF = Symbol("outputs");

const declared = () => state.description.outputs ?? [];
const switchedOff = () => state.description[SWITCHED_OFF] ?? {};

/** What a kind of output would be if it were declared now: the one that was switched off, or else a new one. */
function undeclared(kind) {
  if (switchedOff()[kind]) {
    const output = copy(switchedOff()[kind]);
    keepNames(output, (name) => state.description.entries.some((entry) => namesOf(entry).includes(name)));
    return output;
  }
  const isTaken = (file) => declared().some((output) => output.file.toLowerCase() === file);
  let file = `${kind}.tex`;
  for (let number = 2; isTaken(file); number++) file = `${kind}${number}.tex`;
  return { kind, file };
}

/** One for each output, the compass first. One that is not declared yet has the `index` -1. */
export function tabs() {
  const kinds = new Set([...ALWAYS_OFFERED, ...declared().map((output) => output.kind), ...Object.keys(switchedOff())]);
  return [...kinds].flatMap((kind) => {
    const own = declared().filter((output) => output.kind === kind);
    return (own.length ? own : [undeclared(kind)]).map((output, number) => ({
      key: number ? `${kind}${number + 1}` : kind,
      title: capitalised(kind) + (number ? ` ${number + 1}` : ""),
      index: declared().indexOf(output),
      output,
    }));
  });
}

export const currentTab = () => tabs().find(({ key }) => key === state.tab) ?? tabs()[0];

/** What to send for a tab. An output that is not declared is shown as it would be if it were. */
export function requestFor({ index, output }) {
  const outputs = index < 0 ? [...declared(), output] : declared();
  return { query: { output: outputs.indexOf(output) }, body: stringify({ ...state.description, outputs }) };
}

/** Changes the output that the stage shows, and declares it if need be. */
export function changeOutput(edit, gesture = null) {
  change((description) => {
    const [compass, tab] = [tabs()[0], currentTab()];
    // `build` writes only what is declared, so the compass comes with the first other output.
    if (!declared().length && tab.key !== compass.key) description.outputs = [compass.output];
    if (tab.index < 0) (description.outputs ??= []).push(tab.output);
    edit(tab.output);
  }, gesture);
}

export const removeOutput = () => change((description) => {
  const [output] = description.outputs.splice(currentTab().index, 1);
  description[SWITCHED_OFF] = { ...switchedOff(), [output.kind]: output };
  if (!description.outputs.length) delete description.outputs;
});

const idOf = (entry) => entry.id ?? entry.use ?? entry.label;

/** The names by which an output can list an entry. A label in TeX, such as "\emph{Ours}", is also found as "Ours". */
const namesOf = (entry) => (entry.id ?? entry.use
  ? [idOf(entry)]
  : [state.view?.entries.find((view) => view?.label === entry.label)?.plain_label ?? entry.label, entry.label]);
const lists = (output) => LISTS_OF_IDS.flatMap((key) => output[key]?.flat() ?? []);
const nameIn = (list, entry) => namesOf(entry).find((name) => list.includes(name));
const isShared = (entry) => state.description.entries.some((other) => other !== entry && idOf(other) === idOf(entry));

/** Call this before a label changes. If an output or a number macro may name the entry, its old label becomes its id. */
export function keepId(entry) {
  const outputs = [...declared(), ...Object.values(switchedOff())];
  const name = nameIn(outputs.flatMap(lists), entry) ?? (outputs.some(({ kind }) => kind === "numbers") && namesOf(entry)[0]);
  if (name && !entry.use) entry.id ??= name;
}

function makeIdUnique(entry) {
  const stem = idOf(entry).trim() || "entry";
  for (let number = 2; isShared(entry) || !idOf(entry); number++) entry.id = `${stem}-${number}`;
}

/** Gives a new entry a unique id if outputs may name it, and adds it to the compass's `entries` if these are listed. */
export function welcome(entry) {
  if (declared().length || entry.id) makeIdUnique(entry);
  tabs()[0].output.entries?.push(idOf(entry));
}

/** Filters a list of names that may have groups. Undefined if nothing is left. */
function filtered(list, isKept) {
  const left = list.map((item) => (Array.isArray(item) ? filtered(item, isKept) : isKept(item) && item)).filter(Boolean);
  return left.length ? left : undefined;
}

const without = (list, entry) => filtered(list, (name) => !namesOf(entry).includes(name));

function keepNames(output, isKept) {
  for (const key of LISTS_OF_IDS) if (output[key]) put(output, key, filtered(output[key], isKept));
}

/** Takes an entry that is about to be deleted out of the outputs, unless another entry has the same id. */
export function forget(entry) {
  if (!isShared(entry)) for (const output of declared()) keepNames(output, (name) => !namesOf(entry).includes(name));
}

/** Exchanges two entries in each output that lists both, unless they are in different groups of a table. */
export function swap(a, b) {
  for (const list of declared().flatMap(({ entries = [] }) => [entries, ...entries.filter(Array.isArray)])) {
    const [i, j] = [a, b].map((entry) => list.findIndex((name) => namesOf(entry).includes(name)));
    if (i >= 0 && j >= 0) [list[i], list[j]] = [list[j], list[i]];
  }
}

const viewOf = (entry) => state.view?.entries[state.description.entries.indexOf(entry)];

/** Whether the entry has what this kind of output shows. */
export const canShow = ({ kind }, entry) => ["compass", "marks"].includes(kind) || Boolean(viewOf(entry)?.shows.includes(kind));

export function isShown(output, entry) {
  if (output.entries) return nameIn(lists(output), entry) !== undefined;
  const view = viewOf(entry);
  // A declared compass leaves out a bound or a quoted row that has no marks.
  return canShow(output, entry) && !(output.kind === "compass" && declared().some(({ kind }) => kind === "compass") && view && !view.drawn_by_default);
}

export const setShown = (entry, shown) => changeOutput((output) => {
  const { entries } = state.description;
  entries.toReversed().forEach(makeIdUnique);
  const all = entries.map(idOf);
  const byDefault = entries.filter((one) => isShown({ ...output, entries: undefined }, one)).map(idOf);
  const listed = [...(output.entries ?? byDefault)];
  if (shown) {
    const next = listed.findIndex((item) => all.indexOf(item) > all.indexOf(idOf(entry)));
    listed.splice(next < 0 ? listed.length : next, 0, idOf(entry));
  } else if (output.repeat) {
    put(output, "repeat", without(output.repeat, entry));
  }
  const left = shown ? listed : without(listed, entry);
  put(output, "entries", JSON.stringify(left) === JSON.stringify(byDefault) ? undefined : left);
});
