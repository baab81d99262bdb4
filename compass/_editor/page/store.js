// The description as JSON, with its history. Whatever the page does not touch stays as it is.

import { parse, stringify } from "./json.js";

export const state = {
  description: null,
  selected: 0,
  tab: "compass", // The output that the stage shows.
  vocabulary: null,
  file: null,
  base: "", // The digest of the file that the description started from.
  saved: "", // The description as it is on disk.
  view: null, // The server's last good preview.
  checked: {}, // Its last answer about the description, good or not.
  outcome: [], // The messages of the last action. The next edit ends them.
  disk: { digest: "", faults: [] }, // The file as it is now, and why it cannot be loaded.
  referred: "", // A digest of the result files and the .bib files that the description names.
  stopped: false,
  shelved: [], // Versions of the user's that "Load the file" replaced.
};

const past = [];
const future = [];
const listeners = [];
let lastGesture = null;
let written = ""; // The description as text. Many listeners ask for it after each change.

export const text = () => written;
export const entry = () => state.description.entries[state.selected];
export const isDirty = () => text() !== state.saved;
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const subscribe = (listener) => listeners.push(listener);

/**
 * Tells the listeners what has changed: "edit", "history" (undo or redo), "selection", "view" (a new preview), "saved",
 * "referred" (a file that the description names) or "status" (anything else).
 */
export function announce(what) {
  state.selected = Math.max(0, Math.min(state.selected, state.description.entries.length - 1));
  if (what === "edit" || what === "history") state.outcome = [];
  for (const listener of listeners) listener(what);
}

/** Sets parts of the state other than the description, such as `tab`. Undo does not reach them. */
export function setStatus(facts) {
  Object.assign(state, facts);
  announce("status");
}

/** A deep copy. It shares `results`, `benchmarks` and the values of symbol keys, which are replaced but never changed. */
export function copy(value) {
  if (Array.isArray(value)) return value.map(copy);
  if (value === null || typeof value !== "object" || value instanceof Number) return value;
  const copied = { ...value };
  for (const key of Object.keys(value)) if (key !== "results" && key !== "benchmarks") copied[key] = copy(value[key]);
  return copied;
}

const snapshot = () => ({ description: copy(state.description), selected: state.selected });

function restore(step) {
  Object.assign(state, step);
  written = stringify(state.description);
}

/** One step of undo. Changes in a row with the same `gesture`, such as typing in one field, make one step. */
export function change(edit, gesture = null) {
  const [before, step] = [text(), snapshot()];
  edit(state.description);
  written = stringify(state.description);
  if (text() === before) return announce("status");
  if (gesture === null || gesture !== lastGesture) past.push(step);
  lastGesture = gesture;
  future.length = 0;
  announce("edit");
}

export function select(index) {
  state.selected = index;
  lastGesture = null;
  announce("selection");
}

/** Sets a key, or removes it for `undefined`. */
export function put(object, key, value) {
  if (value === undefined) delete object[key];
  else object[key] = value;
}

/** As `put`, but in `object[section]`, which is made if it is missing and removed once it is empty. */
export function putInside(object, section, key, value) {
  put((object[section] ??= {}), key, value);
  if (!Object.keys(object[section]).length) delete object[section];
}

function travel(from, to) {
  if (!from.length) return;
  to.push(snapshot());
  restore(from.pop());
  lastGesture = null;
  announce("history");
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

/** Puts a whole other version in place, as one step of undo. */
export function replaceDescription(description) {
  if (stringify(description) === text()) return;
  future.splice(0, Infinity, { description, selected: state.selected });
  redo();
}

export function markSaved(saved, base) {
  Object.assign(state, { saved, base, disk: { digest: base, faults: [] } });
  state.shelved = state.shelved.filter((version) => version !== saved);
  lastGesture = null;
  announce("saved");
}

/** Starts from these versions of the description. The last is the present one, and Undo reaches the others. */
export function startFrom(versions, selected) {
  past.push(...versions.map((version) => ({ description: parse(version), selected })));
  restore(past.pop());
}
