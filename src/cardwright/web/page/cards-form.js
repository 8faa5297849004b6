// A form with a field for cards, which may be pasted or opened as a table. The field for their
// column shows once a refusal asks for it, and goes when that table does.

import { reportingTo } from "./actions.js";
import { el } from "./dom.js";
import { openFile } from "./files.js";
import { remember } from "./forms.js";

const FILES = ".txt,.csv,.tsv,.json,.xlsx,.dek,.ydk,.svf,.pbn";

// A table is the same one for as long as it begins the same.
const headOf = (text) => text.trim().split("\n", 2).join("\n");

export class CardsForm {
  #cards;
  #column = el("input", {
    name: "column",
    type: "text",
    placeholder: "its heading, or its number",
    spellcheck: "false",
  });

  #label = el("label", { class: "field" }, "Column", this.#column);
  #head;
  #keep;

  // The form is remembered; see there for `former`.
  constructor(form, problem, former) {
    this.#cards = form.elements.cards;
    const onclick = reportingTo(problem)(() => this.#open());
    const open = el("button", { type: "button", onclick }, "Load cards from a file");
    this.#cards.closest("label").after(this.#label, el("div", { class: "row" }, open));
    this.#keep = remember(form, former);
    this.#head = headOf(this.#cards.value);
    this.#label.hidden = !this.#column.value;
    problem.addEventListener("refused", ({ detail }) => {
      if (detail.asksFor === "column") this.#label.hidden = false;
    });
    for (const field of this.inputs) field.addEventListener("input", () => this.#changed());
  }

  get inputs() {
    return [this.#cards, this.#column];
  }

  // Their part of a request.
  get fields() {
    return { cards: this.#cards.value, column: this.#column.value };
  }

  // Put a plain list in place of what was typed.
  write(cards) {
    this.#cards.value = cards;
    this.#head = null;
    this.#changed();
  }

  // The file's text goes in the field, as if it had been pasted.
  async #open() {
    const { text } = await openFile(FILES, { ofCards: true });
    this.#cards.value = text;
    this.#cards.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // The two are kept together, so that no tab's column is stored with another's cards.
  #changed() {
    if (headOf(this.#cards.value) !== this.#head) {
      this.#column.value = "";
      this.#label.hidden = true;
    }
    this.#head = headOf(this.#cards.value);
    this.#keep(...this.inputs);
  }
}
