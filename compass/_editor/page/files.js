// Import and export.

import { $, html, offerDownload, showIfChanged } from "./dom.js";
import { addEntries } from "./entries.js";
import { failure, messagesOf, note, report } from "./messages.js";
import { requestFor, tabs } from "./outputs.js";
import { ask, definitionQuery, upload } from "./server.js";
import { state, subscribe, text } from "./store.js";

const ENDINGS = { current: ".json", original: "-original.json", entry: "-entry.json" };
const FORMATS = { tex: "LaTeX", pdf: "PDF", svg: "SVG", png: "PNG", md: "Markdown", csv: "CSV" };

export const stem = () => (state.file ?? "compass").replace(/\.json$/i, "");

export async function importFiles(files) {
  const answer = await upload("import", files, { query: definitionQuery() });
  if (!answer.problems) addEntries(answer.entries, answer);
  report(...messagesOf(answer), ...(answer.entries?.length === 0 ? [note("There are no entries in what was imported.")] : []));
}

/** The exported file, or null after an error. Without `tab` it is the compass or the description, as `format` says. */
async function exported(format, tab) {
  const { query, body } = tab ? requestFor(tab) : { body: text() };
  const answer = await ask("export", { query: { format, entry: state.selected, ...query }, body });
  report(...messagesOf(answer));
  return answer.problems ? null : new Blob([Uint8Array.from(atob(answer.data), (character) => character.charCodeAt(0))]);
}

export async function download(format, tab) {
  const blob = await exported(format, tab);
  // An output is named as `build` would name it. The description, and a compass that is not declared, take the file's name.
  const { output, index } = tab ?? tabs()[0];
  const name = tab || (index >= 0 && !ENDINGS[format]) ? output.file.split("/").pop().replace(/\.\w+$/, "") : stem();
  if (blob) offerDownload(blob, name + (ENDINGS[format] ?? `.${format}`));
}

async function copy() {
  const tab = tabs().slice(1).find(({ key }) => key === state.tab);
  const blob = await exported("tex", tab);
  if (!blob) return;
  try {
    await navigator.clipboard.writeText(await blob.text());
    report(note(tab ? `Copied the ${tab.output.kind}.` : "Copied. The document needs \\usepackage{tikz}."), ...state.outcome);
  } catch {
    report(failure("The browser does not allow copying. Export the .tex file instead."));
  }
}

function showOtherOutputs() {
  const others = tabs().slice(1);
  showIfChanged($("other-exports"), others.map(({ key, title }) => [key, title]), () => others.flatMap(({ key, title, output }) => [
    html("h2", {}, title),
    html("div", { class: "row" }, ...state.vocabulary.outputs[output.kind].formats.map((format) =>
      html("button", { "data-output": key, "data-as": format, "aria-label": `${title} as ${FORMATS[format] ?? format}` }, FORMATS[format] ?? format))),
  ]));
}

export function setUpFiles() {
  $("exports").addEventListener("click", ({ target: { dataset } }) => {
    if (!dataset.format && !dataset.as) return;
    $("exports").hidePopover();
    download(dataset.format ?? dataset.as, tabs().find(({ key }) => key === dataset.output));
  });
  $("copy").addEventListener("click", copy);
  subscribe(showOtherOutputs);
}
