// The tabs above the preview, and the previews of all outputs but the compass.

import { $, drawSvg, html, showIfChanged } from "./dom.js";
import { currentTab, requestFor, tabs } from "./outputs.js";
import { ask } from "./server.js";
import { announce, setStatus, state, subscribe } from "./store.js";

let shown = {}; // The server's last answer, the tab that it is for, and what was asked.
let busy = false;

export const shownOutput = () => (shown.key === currentTab().key ? shown.answer : undefined);
const hasNothingToShow = () => currentTab().index < 0 && !state.description.entries.some((entry) => entry.results);

/** Text with its style: runs of a label, or the parts of a cell. */
const styled = (runs) => runs.map(({ text, tags, blank }) =>
  tags.reduce((inner, tag) => html(tag, blank ? { class: "blank" } : {}, inner), text));

function table({ head, groups, note }) {
  const heading = ({ runs, span, is_group }) => html("th", { colspan: span, class: is_group ? "group" : "", scope: "col" }, ...styled(runs));
  const row = ([label, ...cells]) => html("tr", {}, html("th", { scope: "row" }, ...styled(label)), ...cells.map((cell) => html("td", {}, ...styled(cell))));
  return html("table", {},
    html("caption", {}, ...styled(note)),
    html("thead", {}, ...head.map((cells) => html("tr", {}, ...cells.map(heading)))),
    ...groups.map((rows) => html("tbody", {}, ...rows.map(row))));
}

function draw(answer) {
  if (answer.svg) return drawSvg($("sheet"), answer.svg);
  const lack = answer.problems ? "This cannot be drawn. The message below says why." : "No entry has results yet. Drop result files on an entry.";
  $("sheet").replaceChildren(answer.table ? table(answer.table) : answer.text ? html("pre", {}, answer.text) : html("p", {}, lack));
}

/** One request at a time; changes made meanwhile go into the next. */
async function refresh() {
  const tab = currentTab();
  if (busy || tab.key === "compass") return;
  const request = requestFor(tab);
  if (shown.key === tab.key && shown.body === request.body && shown.referred === state.referred) return;
  $("sheet").setAttribute("aria-busy", (busy = true));
  shown = { key: tab.key, body: request.body, referred: state.referred, answer: hasNothingToShow() ? {} : await ask("output", request) };
  draw(shown.answer);
  $("sheet").setAttribute("aria-busy", (busy = false));
  announce("status");
}

function step({ key }) {
  const [all, by] = [tabs().map((tab) => tab.key), { ArrowLeft: -1, ArrowRight: 1 }[key]];
  if (!by) return;
  openTab(all.at((all.indexOf(currentTab().key) + by) % all.length));
  $("tabs").querySelector('[aria-selected="true"]').focus();
}

function show() {
  const current = currentTab().key;
  const outline = tabs().map(({ key, title }) => [key, title, key === current]);
  showIfChanged($("tabs"), outline, () => outline.map(([tab, title, selected]) =>
    html("button", { role: "tab", class: "quiet", "aria-selected": selected, tabindex: selected ? 0 : -1, click: () => openTab(tab) }, title)));
  $("paper").hidden = current !== "compass";
  $("sheet").hidden = current === "compass";
  $("stage").parentNode.classList.toggle("results-only", !["compass", "marks"].includes(currentTab().output.kind));
  refresh();
}

function openTab(tab) {
  shown = {};
  $("sheet").replaceChildren();
  setStatus({ tab });
}

export function setUpStage() {
  $("tabs").addEventListener("keydown", step);
  subscribe(show);
}
