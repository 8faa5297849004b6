// One Python, in a worker of its own, which is ended if it runs away or is not wanted.

import { LIMITS } from "./built.js";

// Objects are half the size here that they are in a 64-bit Python. A small device gets less,
// since it would close the whole tab rather than refuse.
const MEMORY = Math.min(LIMITS.MEMORY_BYTES / 2, ((navigator.deviceMemory ?? 8) * 1e9) / 4);
const LARGE = MEMORY / 5; // a worker never gives memory back, so past this it is replaced
const INSTALL = "Your text is kept. Try something smaller, or install Cardwright on a computer.";

export const refusal = (code, message) => ({ error: { code, message } });

// `crash` is in the browser's own words, which come with no code.
function whyItFailed({ crash, starved }) {
  if (starved)
    return refusal("out-of-memory", `this needs more memory than the browser will give. ${INSTALL}`);
  if (/call stack|too much recursion/i.test(crash))
    return refusal("job-too-deep", `this is nested too deeply for the browser. ${INSTALL}`);
  const last = crash.trim().split("\n").pop();
  return refusal("job-crashed", `the job stopped unexpectedly (${last}). Your text is kept.`);
}

export class Python {
  #worker = new Worker(new URL("python-worker.js", import.meta.url), { type: "module" });
  #settle;
  ended = false;

  static async start(files) {
    const python = new Python();
    const { crash, starved } = await python.#tell({ files, memory: MEMORY });
    if (!crash) return python;
    python.end();
    if (starved || /memory/i.test(crash))
      throw new Error("the browser has too little memory for it. Close some other tabs");
    throw new Error(`it did not start (${crash}). If that happens again, reload the page`);
  }

  async run(job, body, onProgress) {
    const late = `the job was stopped at the limit of ${LIMITS.SECONDS} seconds`;
    const overdue = () => this.end(refusal("job-too-long", late));
    const watch = setTimeout(overdue, (LIMITS.SECONDS + LIMITS.SPARE_SECONDS) * 1000);
    const said = await this.#tell({ job, body }, onProgress);
    clearTimeout(watch);
    if (this.ended) return said;
    if (said.crash || said.starved || said.heap > LARGE) this.end();
    const answer = said.answer && JSON.parse(said.answer);
    // A proof that runs out of memory still has a result, from a sample.
    return said.crash || (said.starved && answer.error) ? whyItFailed(said) : answer;
  }

  end(answer = null) {
    this.ended = true;
    this.#worker.terminate();
    this.#settle(answer);
  }

  #tell(message, onProgress) {
    return new Promise((resolve) => {
      this.#settle = resolve;
      this.#worker.onmessage = ({ data }) =>
        "progress" in data ? data.progress && onProgress(data.progress) : resolve(data);
      this.#worker.onerror = (event) => resolve({ crash: event.message || "a file is missing" });
      this.#worker.postMessage(message);
    });
  }
}
