// Reads and sets the marks of the selected entry. A mark is written only where it differs from what is inherited.

import { change, entry, putInside, state } from "./store.js";

const inherited = (section) => state.view?.entries[state.selected]?.inherited[section] ?? {};
/** Not where the entry inherits marks, and a fault elsewhere has kept the server from saying which. */
export const marksAreKnown = () => Boolean(state.view?.entries[state.selected]) || !(entry().use || entry().results);
export const levelWords = () => ["none", ...state.vocabulary.levels.map((level) => level.key)];

/** A level's word, or a number on a scale. */
function spelled(level) {
  return state.vocabulary.levels.length && typeof level === "number" ? levelWords()[level] : level;
}

export const levelOf = (key) => spelled(entry().inner_level?.[key] ?? inherited("inner_level")[key] ?? 0);

export function setLevel(key, level, gesture = null) {
  const fallback = spelled(inherited("inner_level")[key] ?? 0);
  change(() => putInside(entry(), "inner_level", key, spelled(level) === fallback ? undefined : spelled(level)), gesture);
}

export const toggleLevel = (key, level) => setLevel(key, levelOf(key) === spelled(level) ? 0 : level);

/** The mark, and what it is inherited from or overrides: "results", "catalogue" or nothing. */
export function markOf(key) {
  const stated = entry().outer_level?.[key];
  const source = inherited("outer_level")[key];
  return { mark: stated ?? Boolean(source), source, stated: stated !== undefined };
}

export function setMark(key, mark) {
  change(() => putInside(entry(), "outer_level", key, mark === Boolean(markOf(key).source) ? undefined : mark));
}

export const toggleMark = (key) => setMark(key, markOf(key).mark !== true);
export const toggleNotApplicable = (key) => setMark(key, markOf(key).mark === "n/a" ? Boolean(markOf(key).source) : "n/a");
