// What else to measure. It belongs to the routine, so it stays in view while anything is typed.

import { $ } from "./actions.js";

export class MeasureField {
  #form = $("measure-form");
  #input = $("also-measure");

  constructor({ onEdit, onAsk }) {
    this.#input.addEventListener("input", onEdit);
    this.#form.addEventListener("submit", onAsk);
  }

  get text() {
    return this.#input.value;
  }

  set text(text) {
    this.#input.value = text;
    this.tidy();
  }

  reveal() {
    this.#form.hidden = false;
  }

  tidy() {
    this.#form.hidden = !this.text && !this.#form.contains(document.activeElement);
  }
}
