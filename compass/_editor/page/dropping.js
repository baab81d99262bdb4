// Files that are dropped or chosen. Wherever they arrive, descriptions are imported and results go to an entry.

import { $ } from "./dom.js";
import { addEntries } from "./entries.js";
import { importFiles } from "./files.js";
import { failure, messagesOf, report } from "./messages.js";
import { addRuns } from "./runs.js";
import { problemOfSize, queue, upload } from "./server.js";
import { entry, select, state } from "./store.js";

const HEAD_BYTES = 200_000; // Enough to tell what kind a file is.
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

/** A browser reads a file when it is sent, and refuses once it has changed. A copy can be read again at any time. */
async function copied({ name, blob }) {
  return { name, blob: new Blob([await blob.arrayBuffer()]) };
}

async function sort(found, target, benchmark) {
  let files;
  try {
    files = await found;
    if (problemOfSize(files)) return report(failure(problemOfSize(files)));
    files = await Promise.all(files.map(copied));
  } catch {
    return report(failure("A file cannot be read. Check that it still exists, and choose it again."));
  }
  if (!files.length) return report(failure("There are no files in what was dropped."));
  const answer = await upload("kinds", files.map(({ name, blob }) => ({ name, blob: blob.slice(0, HEAD_BYTES) })));
  if (answer.problems) return report(...messagesOf(answer));

  // A folder is one source of runs, unless it holds none.
  const tops = Map.groupBy(files.keys(), (index) => (files[index].name.includes("/") ? files[index].name.split("/")[0] : index));
  const [sources, others] = [[], []];
  for (const [top, indices] of tops) {
    const own = indices.map((index) => files[index]);
    if (!indices.some((index) => answer.kinds[index] === "results")) others.push(...own);
    else sources.push({ name: typeof top === "string" ? `${top}/` : own[0].name, files: own });
  }
  if (sources.length) {
    if (!target) addEntries([{ label: "Ours" }]);
    await addRuns(target ?? entry(), sources, benchmark);
  }
  if (others.length) await importFiles(others);
}

function receive(found) {
  const [target, benchmark] = [entry(), $("benchmark").value.trim()];
  inTurn(() => sort(found, target, benchmark));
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
    if (items.length) receive(Promise.all(found).then((lists) => lists.flat()));
  });
  for (const [button, input] of [["import", "import-files"], ["choose-results", "result-files"], ["choose-folder", "result-folder"]]) {
    $(button).addEventListener("click", () => $(input).click());
    $(input).addEventListener("change", () => {
      const files = [...$(input).files].map((blob) => ({ name: blob.webkitRelativePath || blob.name, blob }));
      $(input).value = "";
      if (files.length) receive(files.filter(({ name }) => !name.split("/").slice(1).some(isHidden)));
    });
  }
}
