// Import, export and saving.

import { $, acceptFiles, chooseFiles, setText } from "./dom.js";
import { note, showAnswer } from "./messages.js";
import { ask, banner, upload } from "./server.js";
import { addEntries, change, isDirty, markSaved, state, subscribe, text } from "./store.js";

const ENDINGS = { current: ".json", original: "-original.json", entry: "-entry.json" };

async function importFiles(files) {
  const answer = await upload("import", files);
  if (!answer.problems) addEntries(answer.entries, answer.figure);
  showAnswer("action", answer.problems || answer.entries.length ? answer : { notices: [note("There are no entries in what was imported.")] });
}

async function exported(format) {
  const answer = await ask("export", { query: { format, entry: state.selected }, body: text() });
  showAnswer("action", answer);
  return answer.problems ? null : new Blob([Uint8Array.from(atob(answer.data), (character) => character.charCodeAt(0))]);
}

async function download(format) {
  const blob = await exported(format);
  if (!blob) return;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = (state.file ?? "compass").replace(/\.json$/i, "") + (ENDINGS[format] ?? `.${format}`);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function copy() {
  const blob = await exported("tex");
  if (!blob) return;
  try {
    await navigator.clipboard.writeText(await blob.text());
    showAnswer("action", { notices: [note("Copied. The document needs \\usepackage{tikz}.")] });
  } catch {
    showAnswer("action", { problems: ["The browser does not allow copying. Export the .tex file instead."] });
  }
}

export async function save(base = state.base) {
  if (!state.file) return download("current");
  const sent = text();
  const answer = await ask("save", { query: { base }, body: sent });
  if (answer.disk !== undefined) {
    $("overwrite").onclick = () => {
      $("conflict").close();
      save(answer.disk);
    };
    $("conflict").showModal();
    return;
  }
  showAnswer("action", { problems: answer.problems && ["Nothing was saved.", ...answer.problems] });
  if (answer.problems) return;
  markSaved(sent, answer.base);
  banner("");
}

async function loadFromDisk() {
  $("conflict").close();
  const answer = await ask("state");
  showAnswer("action", answer);
  if (answer.problems) return;
  change(() => (state.description = answer.description));
  markSaved(text(), answer.base);
  banner("");
  if (JSON.stringify(answer.vocabulary) !== JSON.stringify(state.vocabulary)) location.reload();
}

export function setUpFiles() {
  chooseFiles($("import"), $("import-files"), importFiles);
  acceptFiles(document.body, importFiles);
  for (const button of $("exports").querySelectorAll("button")) {
    button.addEventListener("click", () => {
      $("exports").hidePopover();
      download(button.dataset.format);
    });
  }
  $("copy").addEventListener("click", copy);
  $("save").addEventListener("click", () => save());
  $("load").addEventListener("click", loadFromDisk);
  $("file").textContent = state.file ?? "No file";
  if (!state.file) $("save").textContent = "Download";
  subscribe(() => {
    setText($("saved"), isDirty() ? "Unsaved changes" : state.base ? "Saved" : "");
    document.title = `${isDirty() ? "• " : ""}${state.file ?? "New compass"} – cleva-compass`;
  });
}
