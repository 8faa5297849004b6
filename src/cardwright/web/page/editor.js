// Type a routine, with its mistakes marked on their lines and listed below.

import { el, worded } from "./dom.js";
import { Listing } from "./listing.js";

export class Editor {
  #area = el("textarea", {
    "aria-label": "The routine's text",
    "aria-describedby": "mistakes",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });

  constructor(node, list, { onEdit, onRun }) {
    this.list = list;
    this.listing = new Listing(node);
    this.listing.node.setAttribute("aria-hidden", "true");
    node.append(el("div", {}, this.listing.node, this.#area));
    this.#area.oninput = () => {
      this.listing.show(this.text);
      this.#area.scrollTop = 0; // it scrolled before the listing grew
      onEdit();
    };
    this.#area.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      if (event.ctrlKey || event.metaKey) onRun(event);
      else if (this.#newLine()) event.preventDefault();
    };
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.listing.scroller.scrollTop = 0;
    this.mark([]);
  }

  mark(mistakes) {
    this.listing.show(this.text, mistakes);
    this.#area.setAttribute(
      "aria-invalid",
      mistakes.some((mistake) => !mistake.doubt),
    );
    const entry = ({ line, column, problem, hint, doubt }) => {
      const words = `Line ${line}: ${problem}${hint ? `; ${hint}` : ""}`;
      const onclick = () => this.goTo(line, column);
      return el("li", {}, el("button", { class: doubt && "doubt", onclick }, worded(words)));
    };
    this.list.replaceChildren(...mistakes.map(entry));
  }

  goTo(line, column) {
    const lines = this.text.split("\n").slice(0, line);
    lines.push(
      Array.from(lines.pop())
        .slice(0, column - 1)
        .join(""),
    );
    const place = lines.join("\n").length;
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(place, place);
    this.listing.reveal(line);
  }

  // Keep the indent, and add to it after a heading. Only this command can be undone.
  #newLine() {
    const line = this.text.slice(0, this.#area.selectionStart).split("\n").pop();
    const indent = line.match(/^[ \t]*/)[0] + (/^[^#]*:\s*$/.test(line) ? "  " : "");
    return indent && document.execCommand("insertText", false, `\n${indent}`);
  }
}
