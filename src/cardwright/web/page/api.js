// Ask the server to do a job.

import { warn } from "./notices.js";

const STOPPED =
  `The card table's server is not answering. Run “cardwright serve --port ${location.port || 80}”, ` +
  "then try once more. Your drafts are kept in this browser.";

export class Refusal extends Error {
  constructor({ message, mistakes = [] }) {
    super(message);
    this.mistakes = mistakes;
  }
}

// The job was cancelled, or the server is gone and the user has been told.
export class NoAnswer extends Error {}

async function lastLine(response, onProgress) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, last] = ["", null];
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines.filter(Boolean)) {
      last = JSON.parse(line);
      if (last.progress) onProgress(last.progress);
    }
  }
  return rest ? JSON.parse(rest) : last;
}

export async function ask(job, fields = {}, { signal, onProgress = () => {} } = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, signal };
  const answer = await fetch(`/api/${job}`, { ...request, body: JSON.stringify(fields) })
    .then((response) => lastLine(response, onProgress))
    .catch(() => null);
  if (signal?.aborted) throw new NoAnswer();
  const answered = answer?.result || answer?.error;
  warn("server", answered ? "" : STOPPED);
  if (!answered) throw new NoAnswer();
  if (answer.error) throw new Refusal(answer.error);
  return { ...answer.result, warnings: answer.warnings };
}

// Runs one job at a time: a new one cancels the last, which ends its process on the server.
export class Lane {
  #running = null;

  ask(job, fields, onProgress) {
    this.cancel();
    this.#running = new AbortController();
    return ask(job, fields, { signal: this.#running.signal, onProgress });
  }

  cancel() {
    this.#running?.abort();
  }
}
