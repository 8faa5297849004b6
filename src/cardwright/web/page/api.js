// Ask for a job to be done, wherever Python is.

import { send } from "./transport.js";

export class Refusal extends Error {
  constructor({ code, message, mistakes = [], asks_for: asksFor }) {
    super(message);
    this.code = code;
    this.asksFor = asksFor; // a field of the form that would settle it
    this.mistakes = mistakes;
  }
}

// The job was cancelled, or Python is out of reach and the user has been told.
export class NoAnswer extends Error {}

// `onProgress` is given words, or an object if there is a first estimate.
export async function ask(job, fields = {}, { signal, onProgress = () => {} } = {}) {
  const answer = await send(job, fields, { signal, onProgress });
  if (!answer || signal?.aborted) throw new NoAnswer();
  if (answer.error) throw new Refusal(answer.error);
  return { ...answer.result, warnings: answer.warnings };
}

// Runs one job at a time: a new one cancels the last, which ends its work.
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
