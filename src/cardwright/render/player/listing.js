// A routine's text, with line numbers, the current line lit, and mistakes underlined.

import { el } from "./dom.js";

const MOST_LINES = 5000;

function pieces(line, marks, colours) {
  const letters = Array.from(line); // columns count characters, not UTF-16 units
  const wrong = marks.map(({ column, length }) => [column - 1, column - 1 + length]);
  const edges = [...wrong, ...colours].flatMap(([first, end]) => [first, end]);
  const cuts = [...new Set([0, letters.length, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const holds = ([first, last]) => first <= cuts[index] && end <= last;
    const words = letters.slice(cuts[index], end).join("");
    return el(wrong.some(holds) ? "mark" : "span", { class: colours.find(holds)?.[2] }, words);
  });
}

export class Listing {
  node = el("div", { class: "lines" });
  #drawn = [];
  #lit = null;
  #colours = new Map(); // by a line's text, so that they move with it

  constructor(scroller) {
    this.scroller = scroller;
    scroller.classList.add("listing");
  }

  // Learn the lexer's stretches for each line of a text.
  colour(text, colours) {
    this.#colours = new Map(text.split("\n").map((line, index) => [line, colours[index]]));
  }

  // A line being typed keeps the colours of its unchanged beginning, until the lexer is asked.
  #coloursOf(line, index) {
    const { line: old = "", colours = [] } = this.#drawn[index] ?? {};
    const same = ([, end]) => old.slice(0, end) === line.slice(0, end);
    return this.#colours.get(line) ?? colours.filter(same);
  }

  // Only the lines that changed are drawn again. The rest of a very long text is one block.
  show(text, mistakes = []) {
    const lines = text.split("\n");
    if (lines.length > MOST_LINES) lines.push(lines.splice(MOST_LINES - 1).join("\n"));
    lines.forEach((line, index) => {
      const marks = mistakes.filter((mistake) => mistake.line === index + 1);
      const colours = this.#coloursOf(line, index);
      const key = JSON.stringify([line, marks, colours]);
      if (this.#drawn[index]?.key === key) return;
      const kind = marks.length ? "wrong" : null;
      const parts = line.length > 2000 ? [line] : pieces(line, marks, colours);
      const node = el("div", { "data-line": index + 1, class: kind }, parts, "\n");
      if (this.#drawn[index]) this.#drawn[index].node.replaceWith(node);
      else this.node.append(node);
      this.#drawn[index] = { key, node, line, colours };
    });
    for (const { node } of this.#drawn.splice(lines.length)) node.remove();
  }

  nodeOf(line) {
    return this.#drawn[line - 1]?.node;
  }

  light(line) {
    this.#lit?.classList.remove("lit");
    this.#lit = this.nodeOf(line);
    this.#lit?.classList.add("lit");
    this.reveal(line);
  }

  // Scroll the listing alone, never the page.
  reveal(line) {
    const node = this.nodeOf(line);
    if (!node) return;
    const [box, row] = [this.scroller, node].map((each) => each.getBoundingClientRect());
    if (row.top < box.top || row.bottom > box.bottom) {
      this.scroller.scrollTop += row.top - box.top - box.height / 2;
    }
  }
}
