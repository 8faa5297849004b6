// Where the answer to a long job goes: a proof, the odds, a design or a sheet.

import { Lane } from "./api.js";
import { el } from "./dom.js";
import { estimatePanel } from "./odds.js";

export class Results {
  #lane = new Lane();
  #status = el("div");
  #answer = el("div");

  constructor(node, { onChange, onClose }) {
    Object.assign(this, { node, onChange, onClose });
    this.clear();
  }

  clear() {
    this.#lane.cancel();
    for (const node of [this.#status, this.#answer, this.node]) node.replaceChildren();
    this.onChange();
  }

  show(panel) {
    this.#lane.cancel();
    this.#status.replaceChildren();
    const close = {
      class: "close",
      "aria-label": "Close the result",
      onclick: () => this.#close(),
    };
    this.#answer.replaceChildren(panel, el("button", close, "×"));
    this.onChange();
    this.#reveal(this.#answer);
  }

  // The last answer stays until the new one comes, and so outlasts a Stop. So does a first estimate.
  async ask(job, fields, doing) {
    const from = document.activeElement;
    const news = el("span", { class: "hint grow", "aria-hidden": "true" });
    const early = el("div");
    const tell = (said) => {
      if (typeof said === "string") return (news.textContent = said);
      early.replaceChildren(estimatePanel(said));
      if (!early.parentNode) this.#status.append(early);
    };
    let stopped = false;
    const stop = () => {
      stopped = true;
      this.#lane.cancel();
      const kept = this.#answer.firstChild ? " The last answer still stands." : "";
      progress.replaceWith(el("p", { class: "panel" }, `Stopped.${kept}`));
      from.focus({ preventScroll: true });
    };
    const parts = [el("b", {}, `${doing}…`), news, el("button", { onclick: stop }, "Stop")];
    const progress = el("div", { class: "panel verdict row" }, parts);
    this.#status.replaceChildren(progress);
    this.#reveal(this.#status);
    try {
      return await this.#lane.ask(job, fields, tell);
    } finally {
      progress.remove();
      if (!stopped) early.remove();
    }
  }

  #close() {
    this.#answer.replaceChildren();
    if (this.#status.firstChild) this.onChange();
    else this.clear();
    this.onClose();
  }

  // If the button that was pressed has gone, the answer takes the focus.
  #reveal(part) {
    if (!this.node.firstChild) this.node.append(this.#status, this.#answer);
    if (document.activeElement === document.body) this.node.focus({ preventScroll: true });
    part.scrollIntoView({ block: "nearest" });
  }
}
