// The description as JSON, with its history. Whatever the page does not touch stays as it is.

export const state = {
  description: null,
  selected: 0,
  vocabulary: null,
  file: null,
  base: "", // The digest of the file that the description started from.
  saved: "", // The description as it is on disk.
  view: null, // The server's last good preview.
};

const past = [];
const future = [];
const listeners = [];
let lastGesture = null;
let draftKey = "";

export const text = () => JSON.stringify(state.description);
export const entry = () => state.description.entries[state.selected];
export const isDirty = () => text() !== state.saved;
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const subscribe = (listener) => listeners.push(listener);

/** `what` is "edit", "history", "selection", "view" or "saved". */
export function announce(what) {
  state.selected = Math.max(0, Math.min(state.selected, state.description.entries.length - 1));
  for (const listener of listeners) listener(what);
}

/** One step of undo. Changes in a row with the same `gesture`, such as typing in one field, make one step. */
export function change(edit, gesture = null) {
  const before = { text: text(), selected: state.selected };
  edit(state.description);
  if (text() === before.text) return;
  if (gesture === null || gesture !== lastGesture) past.push(before);
  lastGesture = gesture;
  future.length = 0;
  keepDraft();
  announce("edit");
}

export function select(index) {
  state.selected = index;
  lastGesture = null;
  announce("selection");
}

export function addEntries(entries, figure = {}) {
  change((description) => {
    if (!description.entries.length && Object.keys(figure).length) description.figure = { ...figure, ...description.figure };
    state.selected = description.entries.length;
    description.entries.push(...structuredClone(entries));
  });
}

/** Sets a key, or removes it for `undefined`. */
export function put(object, key, value) {
  if (value === undefined) delete object[key];
  else object[key] = value;
}

/** As `put`, inside a section that exists only while it has keys. */
export function putInside(object, section, key, value) {
  put((object[section] ??= {}), key, value);
  if (!Object.keys(object[section]).length) delete object[section];
}

function travel(from, to) {
  if (!from.length) return;
  to.push({ text: text(), selected: state.selected });
  const step = from.pop();
  state.description = JSON.parse(step.text);
  state.selected = step.selected;
  lastGesture = null;
  keepDraft();
  announce("history");
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

export function markSaved(saved, base) {
  Object.assign(state, { saved, base });
  lastGesture = null;
  keepDraft();
  announce("saved");
}

/** Starts from the server's state, and from this tab's unsaved work if there is any. Says whether there was. */
export function start({ description, vocabulary, file, base, identity }) {
  Object.assign(state, { description, vocabulary, file, base, saved: JSON.stringify(description) });
  draftKey = `cleva-compass:${identity}`;
  const draft = JSON.parse(sessionStorage.getItem(draftKey));
  if (!draft || draft.text === state.saved) return false;
  past.push({ text: state.saved, selected: 0 });
  // The draft's own base, so that saving asks if the file has changed since.
  Object.assign(state, { description: JSON.parse(draft.text), base: draft.base, selected: draft.selected });
  return true;
}

/** Says whether a reload would lose nothing. */
export function keepDraft() {
  try {
    sessionStorage.removeItem(draftKey);
    if (isDirty()) sessionStorage.setItem(draftKey, JSON.stringify({ text: text(), base: state.base, selected: state.selected }));
    return true;
  } catch {
    return false;
  }
}
