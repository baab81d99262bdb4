// The list under the preview, and the banner. Both follow from the state, so a message stays as long as its cause.
// A message has a `kind`, a `text`, and perhaps `actions`: the labels of buttons, each with what it does.

import { $, html, showIfChanged } from "./dom.js";
import { select, setStatus, state, subscribe } from "./store.js";

const KINDS = ["error", "warning", "note"];
const origins = { messages: [], banner: [] };

export const note = (text, actions) => ({ kind: "note", text, actions });
export const warning = (text, actions) => ({ kind: "warning", text, actions });
export const failure = (text) => ({ kind: "error", text });

/** `derive` gives the messages that hold at the moment. */
export const addMessages = (derive) => origins.messages.push(derive);
export const addBanner = (derive) => origins.banner.push(derive);

export const messagesOf = ({ problems = [], paths = [], notices = [] }) =>
  [...problems.map((text, index) => ({ ...failure(text), path: paths[index] })), ...notices];

/** Shows these messages as the result of an action, until the next edit. */
export const report = (...outcome) => setStatus({ outcome });

/** A button to the entry that a message is about. */
export const leadTo = (index) => (index === state.selected ? {} : { "Show the entry": () => select(index) });

function present() {
  const all = [...origins.messages.flatMap((derive) => derive()), ...state.outcome];
  const unique = all.filter((message, index) => all.findIndex(({ text }) => text === message.text) === index);
  const rank = (message) => (state.outcome.includes(message) ? -1 : KINDS.indexOf(message.kind));
  return unique.sort((a, b) => rank(a) - rank(b));
}

function fill(list, derive) {
  const outline = derive().map(({ kind, text, actions = {} }) => [kind, text, Object.keys(actions)]);
  // A button may outlive the state that it was made from, so it looks its action up when it is pressed.
  const button = (index, label) => html("button", { click: () => derive()[index].actions[label]() }, label);
  showIfChanged(list, outline, () => outline.map(([kind, text, labels], index) =>
    html("li", { class: kind }, html("span", {}, text), ...labels.map((label) => button(index, label)))));
}

export function setUpMessages() {
  subscribe(() => {
    fill($("messages"), present);
    fill($("banner").firstChild, () => origins.banner.flatMap((derive) => derive()));
    $("banner").hidden = !$("banner").textContent;
  });
}
