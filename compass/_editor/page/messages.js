// The list under the preview: what the last action said, then what the description itself gives rise to.

import { $, html } from "./dom.js";

const shown = { action: [], preview: [] };

export function showAnswer(channel, { problems = [], notices = [] }) {
  const messages = [...problems.map((text) => ({ text, kind: "error" })), ...notices];
  if (JSON.stringify(messages) === JSON.stringify(shown[channel])) return; // Else a screen reader would repeat them.
  shown[channel] = messages;
  const unique = new Map([...shown.action, ...shown.preview].map(({ text, kind }) => [text, kind]));
  $("messages").replaceChildren(...[...unique].map(([text, kind]) => html("li", { class: kind }, text)));
}

export const note = (text) => ({ text, kind: "note" });
