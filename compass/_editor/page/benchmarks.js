// The description's benchmarks: their names, and their headings under the top-level key `benchmarks`.

import { inOrder } from "./json.js";
import { state } from "./store.js";

/** In the order of the outputs: first the declared ones, then those that only results name. */
export const benchmarkNames = () => [...new Set([...Object.keys(state.description.benchmarks ?? {}), ...state.view?.benchmarks ?? []])];

/** Appends the names that are not declared yet. A name is its own heading, unless `headings` has one for it. */
export function declareBenchmarks(names, headings = {}) {
  const declared = new Map(Object.entries(state.description.benchmarks ?? {}));
  for (const name of names) if (!declared.has(name)) declared.set(name, Object.hasOwn(headings, name) ? headings[name] : name);
  state.description.benchmarks = inOrder([...declared]);
}

/** `heading` is text, or a list with a text for each level. All benchmarks are declared, since others would be refused. */
export function setHeading(name, heading) {
  declareBenchmarks(benchmarkNames());
  const pairs = Object.entries(state.description.benchmarks);
  state.description.benchmarks = inOrder(pairs.map(([key, old]) => [key, key === name ? heading : old]));
}
