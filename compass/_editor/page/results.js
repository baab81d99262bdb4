// Result files of the selected entry, and the metrics that they give.

import { $, acceptFiles, chooseFiles, html, setText } from "./dom.js";
import { showAnswer } from "./messages.js";
import { ask, upload } from "./server.js";
import { change, entry, state, subscribe } from "./store.js";

// These describe the scores, so they go when other scores come.
const OF_THE_SCORES = ["scores", "untrained", "test_sizes", "higher_is_better"];
let lastFiles = [];

export async function dropResults(files) {
  const target = entry();
  if (!target) return;
  lastFiles = files;
  $("read-again").disabled = false;
  const answer = await upload("results", files, { rows: $("rows").value, run: $("run").value, head: $("head").value });
  if (answer.problems) return showAnswer("action", answer);
  const kept = Object.entries(target.results ?? {}).filter(([key]) => !OF_THE_SCORES.includes(key));
  const results = { ...answer.results, ...Object.fromEntries(kept) };
  // What was kept may not fit the new scores; then nothing changes.
  const trial = await ask("preview", { body: JSON.stringify({ ...state.description, figure: {}, entries: [{ label: "results", results }] }) });
  if (trial.problems) return showAnswer("action", trial);
  change(() => Object.assign(target, { results }));
  showAnswer("action", answer);
}

function show() {
  const view = entry()?.results && state.view?.entries[state.selected];
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const size = view?.tasks ? `${counted(view.tasks, "task")}, ${counted(view.runs, "run")}. ` : "";
  $("remove-results").hidden = !entry()?.results;
  setText($("results-summary"), view
    ? `${size}Fills: ${view.fills.join(", ") || "nothing"}.`
    : "Drop result files here, one for each run: a score matrix, or the output of Avalanche, FACIL, GEM, Mammoth or PyCIL.");
  $("metrics").replaceChildren(...Object.entries(view?.metrics ?? {}).map(([name, value]) =>
    html("tr", {}, html("th", { scope: "row" }, name.replaceAll("_", " ")), html("td", {}, value))));
}

export function setUpResults() {
  acceptFiles($("entry"), dropResults);
  chooseFiles($("choose-results"), $("result-files"), dropResults);
  $("remove-results").addEventListener("click", () => {
    change(() => delete entry().results);
    $("choose-results").focus();
  });
  $("read-again").disabled = true;
  $("read-again").addEventListener("click", () => {
    $("reading").hidePopover();
    dropResults(lastFiles);
  });
  subscribe(show);
}
