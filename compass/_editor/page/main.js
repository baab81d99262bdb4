// Starts the page, and holds the shortcuts and the heartbeat.

import { setUpDialogs } from "./dialogs.js";
import { $ } from "./dom.js";
import { setUpEntries } from "./entries.js";
import { save, setUpFiles } from "./files.js";
import { setUpInspector } from "./inspector.js";
import { note, showAnswer } from "./messages.js";
import { refresh } from "./preview.js";
import { setUpResults } from "./results.js";
import { ask, banner } from "./server.js";
import { announce, canRedo, canUndo, keepDraft, redo, start, state, subscribe, undo } from "./store.js";
import { hideTooltip } from "./tooltip.js";

const HEARTBEAT = 2000;

function shortcut(event) {
  if (event.key === "Escape") hideTooltip();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog[open]")) return;
  const action = { s: save, z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

async function heartbeat() {
  const { base } = state;
  const { disk, stopped } = await ask("ping");
  if (!stopped && base === state.base) banner(disk === base ? "" : `${state.file} has changed on disk. Save asks which version to keep.`);
  setTimeout(heartbeat, HEARTBEAT);
}

const opened = await ask("state");
if (opened.problems) {
  showAnswer("action", opened);
} else {
  const restored = start(opened);
  for (const setUp of [setUpEntries, setUpInspector, setUpResults, setUpFiles, setUpDialogs]) setUp();
  $("undo").addEventListener("click", undo);
  $("redo").addEventListener("click", redo);
  subscribe((what) => {
    $("undo").disabled = !canUndo();
    $("redo").disabled = !canRedo();
    if (what === "edit" || what === "history") showAnswer("action", {});
  });
  addEventListener("keydown", shortcut);
  addEventListener("beforeunload", (event) => keepDraft() || event.preventDefault());
  announce("selection");
  if (restored) showAnswer("action", { notices: [note("Your unsaved changes are restored. Undo goes back to the file.")] });
  refresh();
  heartbeat();
}
