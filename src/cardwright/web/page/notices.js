// Tell the user what went wrong.

import { worded } from "./dom.js";

const warnings = new Map();

// A notice across the top of the page. Empty words take it down.
export function warn(about, words) {
  warnings.set(about, words);
  document.getElementById("alert").textContent = [...warnings.values()].filter(Boolean).join(" ");
}

export function say(node, words = "", doubt = false) {
  const marked = /\n +\d+ \| /.test(words); // it quotes a line, with carets under the place
  const sentence = words.charAt(0).toUpperCase() + words.slice(1);
  node.replaceChildren(...(marked ? [words] : worded(sentence).filter(Boolean)));
  node.classList.toggle("marked-text", marked);
  node.classList.toggle("doubt", doubt);
  if (words && !doubt) node.scrollIntoView({ block: "nearest" });
}
