// Explains an axis or a measure, and the selected entry's evidence for it, on hover and on keyboard focus.

import { $, capitalised, html } from "./dom.js";
import { isDoubtful, listing } from "./marks.js";
import { entry, state } from "./store.js";

const GAP = 6;
const paragraph = (lead, text) => html("p", {}, html("b", {}, lead), text);
const spelled = (mark) => ({ true: "reported", false: "not reported" })[mark] ?? mark;

function paragraphs({ key, label, description, examples }) {
  const [own, listed] = [entry()?.evidence?.[key], listing()?.evidence[key]];
  return [
    paragraph(`${label}. `, description),
    ...state.vocabulary.levels.filter((level) => examples[level.key]).map((level) => paragraph(`${capitalised(level.label)}, for example: `, examples[level.key])),
    own && paragraph("This entry's evidence: ", own),
    listed && paragraph("The catalogue's evidence: ", listed),
    isDoubtful(key) && paragraph("Doubtful: ", `two readings of the paper found ${listing().doubtful[key].map(spelled).join(" and ")}. Set the mark, or press “?” to confirm it.`),
  ].filter(Boolean);
}

export function hideTooltip() {
  $("tooltip").hidden = true;
  document.querySelector('[aria-describedby="tooltip"]')?.removeAttribute("aria-describedby");
}

/** Puts the tooltip inside the window. If there is room, it covers neither the control nor the picture. */
function place(tooltip, beside) {
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  let [left, top] = [beside.left, beside.bottom + GAP + height < innerHeight ? beside.bottom + GAP : beside.top - GAP - height];
  if (beside.right + GAP + width < innerWidth) [left, top] = [beside.right + GAP, beside.top];
  else if (beside.left - GAP - width > $("inspector").getBoundingClientRect().left) [left, top] = [beside.left - GAP - width, beside.top];
  tooltip.style.left = `${Math.max(GAP, Math.min(left, innerWidth - width - GAP))}px`;
  tooltip.style.top = `${Math.max(GAP, Math.min(top, innerHeight - height - GAP))}px`;
}

export function explain(element, item) {
  const isPicture = element instanceof SVGElement;
  function show(event) {
    hideTooltip();
    $("tooltip").replaceChildren(...paragraphs(item));
    $("tooltip").hidden = false;
    if (event.type === "focusin") event.target.setAttribute("aria-describedby", "tooltip");
    place($("tooltip"), (isPicture ? $("paper") : element).getBoundingClientRect());
  }
  element.addEventListener("mouseenter", show);
  element.addEventListener("mouseleave", hideTooltip);
  if (isPicture) return; // A focus listener would make each part of the picture a tab stop.
  element.addEventListener("focusin", show);
  element.addEventListener("focusout", hideTooltip);
}
