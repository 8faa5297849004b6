// The built-in routines and the user's drafts. Editing a built-in one makes a draft of it.

import { el } from "./dom.js";
import { forget, keep, recall, recallAll } from "./storage.js";

export class Shelf {
  constructor(routines) {
    this.builtIn = new Map(routines.map((routine) => [`built-in:${routine.name}`, routine]));
  }

  get(key) {
    return this.builtIn.get(key) ?? (key?.startsWith("draft:") ? recall(key) : null);
  }

  // Gives the draft's key, which is a new one unless given.
  add(wantedName, text, key = `draft:${Date.now()}-${Math.random().toString(36).slice(2)}`) {
    const others = recallAll("draft:").filter(([other]) => other !== key);
    const taken = new Set(others.map(([, draft]) => draft.name));
    let name = wantedName;
    for (let number = 2; taken.has(name); number++) name = `${wantedName}-${number}`;
    keep(key, { name, text });
    return key;
  }

  // Gives the key that the text is now kept under. What another tab wrote there is left alone.
  write(key, before, text) {
    const entry = this.get(key);
    if (this.builtIn.has(key)) return this.add(`my-${entry.name}`, text);
    if (entry?.text !== before) return this.add(entry?.name ?? "untitled", text);
    keep(key, { ...entry, text });
    return key;
  }

  remove(key) {
    forget(key);
  }

  // For a <select>.
  groups() {
    const group = (label, entries) => {
      const options = entries.map(([value, { title, name }]) =>
        el("option", { value }, title ?? name),
      );
      return options.length ? [el("optgroup", { label }, options)] : [];
    };
    const byTitle = [...this.builtIn].sort(([, a], [, b]) => a.title.localeCompare(b.title));
    return [...group("Your drafts", recallAll("draft:")), ...group("Built-in routines", byTitle)];
  }
}
