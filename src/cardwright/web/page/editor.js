// Type a routine, with its mistakes marked on their lines and listed below.

import { Completion } from "./completion.js";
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

  #page = el("div");
  #unfold = el("button", { class: "quiet", hidden: true, onclick: () => this.#fold("") });
  #head = ""; // the opening lines that are folded out of sight

  constructor(node, list, words, { onEdit, onRun }) {
    const [scroller, completion] = [el("div"), new Completion(this.#area, words)];
    this.list = list;
    this.listing = new Listing(scroller);
    this.listing.node.setAttribute("aria-hidden", "true");
    this.#page.append(this.listing.node, this.#area);
    scroller.append(this.#page);
    node.append(this.#unfold, scroller, completion.node);
    new ResizeObserver(() => requestAnimationFrame(() => this.#fold(this.#head))).observe(node);
    this.#area.oninput = ({ inputType = "" }) => {
      this.listing.show(this.text);
      this.#area.scrollTop = 0; // it scrolled before the listing grew
      if (!this.text.startsWith(this.#head)) this.#fold("");
      onEdit();
      if (!/^insert(Composition)?Text$/.test(inputType) || !completion.update())
        return completion.close();
      const line = this.listing.nodeOf(this.#linesToCaret().length) ?? scroller;
      const [{ top, bottom }, height] = [
        line.getBoundingClientRect(),
        completion.node.offsetHeight,
      ];
      const above = bottom + height > visualViewport.height && top > height;
      const place = (above ? top - height : bottom) - node.getBoundingClientRect().top;
      completion.node.style.top = `${place}px`;
    };
    this.#area.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (completion.key(event)) return event.preventDefault();
      if (event.key !== "Enter") return;
      if (event.ctrlKey || event.metaKey) onRun(event);
      else if (this.#newLine()) event.preventDefault();
    });
    this.#area.addEventListener("keyup", () => {
      if (this.#area.selectionEnd < this.#head.length) this.#fold("");
    });
  }

  get text() {
    return this.#area.value;
  }

  // The `head` that the text begins with is folded, until it is asked for or the caret goes there.
  open(text, head) {
    this.#area.value = text;
    this.#area.setSelectionRange(head.length, head.length);
    this.listing.scroller.scrollTop = 0;
    this.mark([]);
    this.#fold(head);
  }

  mark(mistakes, colours) {
    if (colours) this.listing.colour(this.text, colours);
    this.listing.show(this.text, mistakes);
    this.#area.setAttribute("aria-invalid", mistakes.length > 0);
    const entry = ({ line, column, problem, hint }) => {
      const words = `Line ${line}: ${problem}${hint ? `; ${hint}` : ""}`;
      const onclick = () => this.goTo(line, column);
      return el("li", {}, el("button", { onclick }, worded(words)));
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

  #fold(head) {
    const lines = head.split("\n").length - 1;
    if (!lines && document.activeElement === this.#unfold) this.goTo(1, 1);
    const top = (line) => this.listing.nodeOf(line)?.offsetTop ?? 0;
    this.#head = head;
    this.#page.style.marginTop = `${top(1) - top(lines + 1)}px`;
    this.#page.style.setProperty("--folded", `${top(lines + 1) - top(1)}px`);
    this.#page.classList.toggle("folded", lines > 0);
    this.#unfold.hidden = !lines;
    this.#unfold.textContent = `Show the notes above line ${lines + 1}`;
  }

  #linesToCaret() {
    return this.text.slice(0, this.#area.selectionStart).split("\n");
  }

  // Keep the indent, and add to it after a heading. Only this command can be undone.
  #newLine() {
    const line = this.#linesToCaret().pop();
    const indent = line.match(/^[ \t]*/)[0] + (/^[^#]*:\s*$/.test(line) ? "  " : "");
    return indent && document.execCommand("insertText", false, `\n${indent}`);
  }
}
