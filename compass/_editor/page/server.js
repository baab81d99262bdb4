// Talks to the Python server. The token is part of the page's own address.

import { $, setText } from "./dom.js";

const STOPPED = "The editor's server has stopped. Your work is still on this page: restart it with the same file and --port "
  + `${location.port}, and open the new address in this tab.`;

export function banner(text) {
  $("banner").hidden = !text;
  setText($("banner"), text);
}

/** Resolves to the answer. A failed one has `problems`. */
export async function ask(action, { query = {}, body } = {}) {
  try {
    const response = await fetch(`api/${action}?${new URLSearchParams(query)}`, { method: "POST", body });
    if (response.status !== 403) return await response.json();
  } catch {
    // Reported below, as is a server that was started again with another token.
  }
  banner(STOPPED);
  return { problems: [], stopped: true };
}

export async function upload(action, files, query) {
  const limit = 50e6; // The server enforces this too, but may close the connection before it can say so.
  if (files.reduce((sum, file) => sum + file.size, 0) > limit) {
    return { problems: [`The upload is over the limit of ${limit / 1e6} MB. Name the file in the description instead.`] };
  }
  const body = new FormData();
  for (const file of files) {
    try {
      body.append("files", new Blob([await file.arrayBuffer()]), file.name);
    } catch {
      return { problems: [`${file.name} cannot be read. Choose files, not a folder; choose a changed file again.`] };
    }
  }
  return ask(action, { query, body });
}
