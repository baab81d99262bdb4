// Files that are dropped or chosen. Wherever they arrive, descriptions are imported and results go to an entry.

import { $ } from "./dom.js";
import { addEntries } from "./entries.js";
import { importFiles } from "./files.js";
import { failure, messagesOf, report } from "./messages.js";
import { addRuns } from "./runs.js";
import { problemOfSize, queue, upload } from "./server.js";
import { entry, select, state } from "./store.js";

const HEAD_BYTES = 20_000; // Enough to tell what kind a file is.
const inTurn = queue();
const isHidden = (name) => name.startsWith(".");
const promised = (call) => new Promise(call);

/** The files in a dropped folder, named by their paths. */
async function walk(item) {
  if (item.isFile) return [{ name: item.fullPath.slice(1), blob: await promised(item.file.bind(item)) }];
  const [reader, found] = [item.createReader(), []];
  for (let batch; (batch = await promised(reader.readEntries.bind(reader))).length;) {
    for (const child of batch) if (!isHidden(child.name)) found.push(...await walk(child));
  }
  return found;
}

/** Copies a file into memory. It is sent again after each change, and a browser refuses that once it has changed on disk. */
async function copied({ name, blob }) {
  return { name, blob: new Blob([await blob.arrayBuffer()]) };
}

/** Splits files into `sources` of runs and `others`. A folder is one source, and so are loose files that are parts of one run. */
function sorted(files, kinds, place) {
  const kindOf = new Map(files.map((file, index) => [file, kinds[index] === "unknown" ? place : kinds[index]]));
  const groups = Map.groupBy(files, (file) => file.name.match(/^[^/]*\//)?.[0] ?? (kindOf.get(file) === "part" ? "" : file));
  const [sources, others] = [[], []];
  for (const [folder, all] of groups) {
    const [parts, results] = ["part", "results"].map((kind) => all.filter((file) => kindOf.get(file) === kind));
    const name = folder.name ?? (folder || `${all[0].name} and ${all.length - 1} more`);
    // Unless a framework's layout says which files count, all are kept, since the user may later give a pattern for them.
    if (parts.length || results.length) sources.push({ name, files: parts.length ? parts : all.filter((file) => kindOf.get(file) !== "picture") });
    else others.push(...all);
  }
  return { sources, others };
}

async function take(files, { target, benchmark, place }) {
  if (!files.length) return report(failure("There are no files in what was dropped."));
  const heads = await Promise.all(files.map(({ name, blob }) => copied({ name, blob: blob.slice(0, HEAD_BYTES) })));
  const answer = await upload("kinds", heads);
  if (answer.problems) return report(...messagesOf(answer));
  const { sources, others } = sorted(files, answer.kinds, place);
  const tooLarge = problemOfSize(sources.flatMap((source) => source.files));
  if (tooLarge) return report(failure(tooLarge));
  if (sources.length) {
    for (const source of sources) source.files = await Promise.all(source.files.map(copied));
    if (!target) addEntries([{ label: "Ours" }]);
    await addRuns(target ?? entry(), sources, benchmark);
  }
  if (others.length) await importFiles(others);
}

/** `place` is the kind of file that is expected where these arrived. It decides for a file of unknown kind. */
function receive(files, place) {
  const arrival = { target: entry(), benchmark: $("benchmark").value.trim(), place };
  inTurn(async () => {
    try {
      await take(await files, arrival);
    } catch (fault) {
      if (!(fault instanceof DOMException)) throw fault;
      report(failure("A file cannot be read. Check that it still exists, and choose it again."));
    }
  });
}

export function setUpDropping() {
  const zone = ({ target }) => target.closest?.("#entries li, #entry") ?? document.body;
  const unmark = () => document.querySelector(".dropping")?.classList.remove("dropping");
  addEventListener("dragover", (event) => {
    event.preventDefault();
    zone(event).classList.add("dropping");
  });
  addEventListener("dragleave", unmark);
  addEventListener("drop", (event) => {
    event.preventDefault();
    unmark();
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const row = [...$("entries").children].indexOf(zone(event));
    if (row >= 0 && row !== state.selected) select(row);
    const found = items.map((item) => {
      const [folder, blob] = [item.webkitGetAsEntry(), item.getAsFile()];
      return folder?.isDirectory ? walk(folder) : [{ name: blob.name, blob }];
    });
    if (items.length) receive(Promise.all(found).then((lists) => lists.flat()), zone(event) === document.body ? "description" : "results");
  });
  for (const [button, input] of [["import", "import-files"], ["choose-results", "result-files"], ["choose-folder", "result-folder"]]) {
    $(button).addEventListener("click", () => $(input).click());
    $(input).addEventListener("change", () => {
      const files = [...$(input).files].map((blob) => ({ name: blob.webkitRelativePath || blob.name, blob }));
      $(input).value = "";
      if (files.length) receive(files.filter(({ name }) => !name.split("/").slice(1).some(isHidden)), button === "import" ? "description" : "results");
    });
  }
}
