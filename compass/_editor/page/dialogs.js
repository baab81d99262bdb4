// The catalogue, and the comparison of two entries.

import { $, html } from "./dom.js";
import { nameOf } from "./entries.js";
import { ask } from "./server.js";
import { addEntries, state, subscribe, text } from "./store.js";

function listing({ label, reference, set_up, reports, entry }) {
  function click() {
    addEntries([entry]);
    $("catalogue").close();
  }
  return html("li", {},
    html("b", {}, label),
    html("button", { "aria-label": `Add ${label}`, click }, "Add"),
    html("p", {}, reference),
    html("p", {}, `Set-up: ${set_up.join(", ") || "no marks"}. Reports: ${reports.join(", ") || "nothing"}.`));
}

function filterListings() {
  const words = $("search").value.toLowerCase().split(/\s+/);
  for (const item of $("listings").children) item.hidden = !words.every((word) => item.textContent.toLowerCase().includes(word));
}

async function loadCatalogue() {
  const { methods = [], source = "", problems } = await ask("catalogue");
  $("listings").replaceChildren(...methods.map(listing));
  $("source").value ||= source;
  if (!methods.length) $("synced").textContent = problems?.join("\n") ?? "The catalogue has no methods for this definition.";
  filterListings();
}

async function sync() {
  $("synced").textContent = "Syncing…";
  const { outcomes, problems } = await ask("sync", { query: { source: $("source").value } });
  await loadCatalogue();
  $("synced").textContent = (outcomes ?? problems).join("\n");
}

async function compare() {
  const query = { a: $("first").value, b: $("second").value };
  const { a, b, tables = {}, conclusions, problems } = await ask("compare", { query, body: text() });
  if (query.a !== $("first").value || query.b !== $("second").value) return;
  const row = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  $("comparison").replaceChildren(
    ...Object.entries(tables).map(([heading, rows]) => html("table", {}, row("th", [heading, a, b]), ...rows.map((cells) => row("td", cells)))),
    ...(conclusions ?? problems).map((sentence) => html("p", {}, sentence)));
}

export function setUpDialogs() {
  for (const button of document.querySelectorAll("[data-close]")) button.addEventListener("click", () => button.closest("dialog").close());
  $("open-catalogue").addEventListener("click", async () => {
    await loadCatalogue();
    $("catalogue").showModal();
  });
  $("search").addEventListener("input", filterListings);
  $("sync").addEventListener("click", sync);
  $("open-compare").addEventListener("click", async () => {
    for (const [id, chosen] of [["first", state.selected], ["second", state.selected ? 0 : 1]]) {
      $(id).replaceChildren(...state.description.entries.map((_, value) => html("option", { value }, nameOf(value))));
      $(id).value = chosen;
    }
    await compare();
    $("compare").showModal();
  });
  for (const id of ["first", "second"]) $(id).addEventListener("input", compare);
  subscribe(() => ($("open-compare").disabled = state.description.entries.length < 2));
}
