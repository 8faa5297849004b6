// Put one of the spectator's choices to the user.

import { el, worded } from "./dom.js";

const ASKS = {
  any: "Choose a number",
  either: "Choose a way",
  shuffle: "Shuffle the cards",
  riffle: "Riffle the cards",
  flip: "Flip any cards",
  repeat: "Go round any number of times",
};

// An answer is an index into the options, typed text, or null for chance.
export function putQuestion(
  form,
  { line, kind, name, options, form: shape },
  { onAnswer, onRest },
) {
  const button = (words, onclick) => el("button", { type: "button", onclick }, words);
  const typed = el("input", { type: "text", class: "grow", required: true });
  const ways = options.length
    ? options.map((words, index) => button(words, () => onAnswer(index)))
    : [
        el("label", { class: "row" }, el("span", {}, worded(`Type ${shape}:`)), typed),
        el("button", { class: "primary" }, "Go on"),
      ];
  form.onsubmit = (event) => {
    event.preventDefault();
    onAnswer(typed.value);
  };
  const chance = [
    button("Leave it to chance", () => onAnswer(null)),
    button("Leave the rest to chance", onRest),
  ];
  form.replaceChildren(
    el("h2", { tabindex: -1 }, `Line ${line}: ${name ? `Choose ${name}` : ASKS[kind]}`),
    el("div", { class: "row" }, ways),
    el("p", { class: "problem", role: "alert" }),
    el("div", { class: "row" }, chance),
  );
}
