// Explains an axis or a measure, on hover and on keyboard focus.

import { $, html } from "./dom.js";
import { state } from "./store.js";

function paragraphs(item) {
  const examples = state.vocabulary.levels.filter((level) => item.examples[level.key]).map((level) =>
    html("p", {}, html("b", {}, `${level.label[0].toUpperCase()}${level.label.slice(1)}, for example: `), item.examples[level.key]));
  return [html("p", {}, html("b", {}, `${item.label}. `), item.description), ...examples];
}

export function hideTooltip() {
  $("tooltip").hidden = true;
  document.querySelector('[aria-describedby="tooltip"]')?.removeAttribute("aria-describedby");
}

export function explain(element, item) {
  function show(event) {
    hideTooltip();
    const tooltip = $("tooltip");
    tooltip.replaceChildren(...paragraphs(item));
    tooltip.hidden = false;
    if (event.type === "focusin") event.target.setAttribute("aria-describedby", "tooltip");
    // Over the inspector's other column, or the corner of it: never over the control or the preview.
    const row = element.getBoundingClientRect();
    const panel = $("inspector").getBoundingClientRect();
    const inside = row.left >= panel.left;
    const atRight = inside && row.left < panel.left + panel.width / 3;
    tooltip.style.width = atRight ? `${panel.right - row.right - 14}px` : "";
    tooltip.style.left = `${atRight ? row.right + 6 : inside ? row.left - tooltip.offsetWidth - 6 : panel.left + 8}px`;
    tooltip.style.top = `${Math.max(8, Math.min(inside ? row.top : innerHeight, innerHeight - tooltip.offsetHeight - 8))}px`;
  }
  element.addEventListener("mouseenter", show);
  element.addEventListener("mouseleave", hideTooltip);
  if (element instanceof SVGElement) return; // A focus listener would make each part of the picture a tab stop.
  element.addEventListener("focusin", show);
  element.addEventListener("focusout", hideTooltip);
}
