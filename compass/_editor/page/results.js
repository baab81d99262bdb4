// Result files of the selected entry, and the metrics that they give.

import { $, acceptFiles, chooseFiles, html, setText } from "./dom.js";
import { note, showAnswer } from "./messages.js";
import { ask, upload } from "./server.js";
import { change, entry, state, subscribe } from "./store.js";

// These describe the scores, so they may not hold for other scores.
const OF_THE_SCORES = ["untrained", "test_sizes", "higher_is_better"];
const CHOICES = ["rows", "run", "head"];
// The last files and "Read as…" belong to one entry. `drop` has the results that they gave, and what was there before.
let last = {};
const latest = new WeakMap(); // For each entry, its newest upload. An older one may be answered after it.

export async function dropResults(files) {
  const target = entry();
  if (!target) return;
  const reading = Object.assign(last, { files }); // Another entry may be selected while the files are read.
  const own = reading.drop && reading.drop.results === target.results ? reading.drop.own : target.results ?? {};
  $("read-again").disabled = false;
  const choices = CHOICES.map((id) => [id, $(id).value]).filter(([, value]) => value);
  const sent = upload("results", files, Object.fromEntries(choices));
  latest.set(target, sent);
  const answer = await sent;
  if (latest.get(target) !== sent) return;
  if (answer.problems) return showAnswer("action", answer);
  const results = { ...own, ...answer.results };
  const kept = OF_THE_SCORES.filter((key) => key in own && !(key in answer.results));
  const said = [
    ...(kept.length ? [{ kind: "warning", text: `Kept from the earlier results: ${kept.join(", ")}. If that does not hold for these scores, press Remove and drop them again.` }] : []),
    ...(choices.length ? [note(`Read as chosen: ${choices.map((choice) => choice.join(" ")).join(", ")}.`)] : []),
  ];
  // What was kept may not fit the new scores; then nothing changes.
  const trial = await ask("preview", { body: JSON.stringify({ ...state.description, figure: {}, entries: [{ label: "results", results }] }) });
  if (latest.get(target) !== sent) return;
  if (trial.problems) return showAnswer("action", { ...trial, notices: said });
  change(() => Object.assign(target, { results }));
  reading.drop = { results, own };
  showAnswer("action", { notices: [...said, ...answer.notices] });
}

function show() {
  if (last.entry !== entry()) {
    last = { entry: entry() };
    for (const id of CHOICES) $(id).value = "";
    $("read-again").disabled = true;
  }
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
  $("read-again").addEventListener("click", () => {
    $("reading").hidePopover();
    dropResults(last.files);
  });
  subscribe(show);
}
