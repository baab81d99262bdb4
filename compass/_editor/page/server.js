// Talks to the Python server. The token is part of the page's own address.

import { parse, stringify } from "./json.js";
import { setStatus, state } from "./store.js";

const UPLOAD_BYTES = 50e6; // The server enforces this too, but may close the connection before it can say so.
const WITH_USER_DATA = ["state", "import", "runs"]; // Parts of these answers go into the description, so they are read exactly.

/** Resolves to the answer. A failed one has `problems`. */
export async function ask(action, { query = {}, body } = {}) {
  let answer = { problems: [], stopped: true };
  try {
    const response = await fetch(`api/${action}?${new URLSearchParams(query)}`, { method: "POST", body });
    // The status 403 means that the server was started again, with another token.
    if (response.status !== 403) answer = (WITH_USER_DATA.includes(action) ? parse : JSON.parse)(await response.text());
  } catch {
    // No answer: the server has stopped.
  }
  if (state.description && state.stopped !== Boolean(answer.stopped)) setStatus({ stopped: !state.stopped });
  return answer;
}

/** `files` have a `name` and a `blob`. `list` is sent beside them, as JSON. */
export function upload(action, files, { query, list } = {}) {
  if (problemOfSize(files)) return { problems: [problemOfSize(files)] };
  const body = new FormData();
  for (const { name, blob } of files) body.append("files", blob, name);
  if (list) body.append("list", new Blob([stringify(list)]));
  return ask(action, { query, body });
}

export const problemOfSize = (files) => files.reduce((sum, { blob }) => sum + blob.size, 0) > UPLOAD_BYTES
  && `The files are over the limit of ${UPLOAD_BYTES / 1e6} MB. Name them in the description instead.`;

export const definitionQuery = () => ({ definition: state.description.definition ?? "" });

/** Makes tasks run one after another, so that each starts from what the last one left. */
export function queue() {
  let last = Promise.resolve();
  return (task) => (last = last.then(task, task));
}
