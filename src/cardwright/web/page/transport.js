// Carry a job to the server. The static site has a file of its own in place of this one.

import { warn } from "./notices.js";

const STOPPED =
  `The card table's server is not answering. Run “cardwright serve --port ${location.port || 80}”, ` +
  "then try once more. Your drafts are kept in this browser.";

async function lastLine(response, onProgress) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, last] = ["", null];
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines.filter(Boolean)) {
      last = JSON.parse(line);
      if (last.progress || last.early) onProgress(last.progress || last.early);
    }
  }
  return rest ? JSON.parse(rest) : last;
}

// Gives a `result` or an `error`; or null, if it was cancelled or the user has been told why.
export async function send(job, fields, { signal, onProgress }) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, signal };
  const answer = await fetch(`api/${job}`, { ...request, body: JSON.stringify(fields) })
    .then((response) => lastLine(response, onProgress))
    .catch(() => null);
  if (signal?.aborted) return null;
  const answered = answer?.result || answer?.error;
  warn("server", answered ? "" : STOPPED);
  return answered ? answer : null;
}
