// Pick a built-in deck, or one from a file. A deck that is opened once is offered everywhere.

import { ask } from "./api.js";
import { el } from "./dom.js";
import { openFile } from "./files.js";
import { keep, recall, recallAll } from "./storage.js";

export class DeckPicker {
  #select = el("select");

  constructor(node, names, guarded, onChange) {
    Object.assign(this, { names, key: node.id });
    const changed = () => {
      keep(this.key, this.#select.value);
      return onChange();
    };
    const open = async () => {
      const { text } = await openFile(".toml,.txt");
      const { name } = await ask("deck", { deck_text: text });
      keep(`deck:${name}`, { name, text });
      this.refresh(`deck:${name}`);
      await changed();
    };
    this.#select.onchange = guarded(changed);
    node.append(
      el("label", { class: "tick" }, "Deck ", this.#select),
      el("button", { type: "button", onclick: guarded(open) }, "Open a deck file"),
    );
    this.refresh();
    addEventListener("hashchange", () => this.refresh());
  }

  refresh(chosen = recall(this.key)) {
    const entries = [
      ["", "any built-in"],
      ...this.names.map((name) => [name, name]),
      ...recallAll("deck:").map(([key, { name }]) => [key, `${name} (your file)`]),
    ];
    const option = ([value, words]) => el("option", { value, selected: value === chosen }, words);
    this.#select.replaceChildren(...entries.map(option));
  }

  // The deck's part of a request.
  get fields() {
    const { value } = this.#select;
    return value.startsWith("deck:") ? { deck_text: recall(value)?.text } : { deck: value };
  }
}
