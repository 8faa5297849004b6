// What every button and form has in common.

import { NoAnswer, Refusal } from "./api.js";
import { prefersStillness } from "./dom.js";
import { say } from "./notices.js";

export const $ = (id) => document.getElementById(id);

// Wraps handlers so that a refusal is shown in one place. One that the user has not `asked` for
// leaves the last message there. The place is sent a "refused" event, for its form to act on.
export function reportingTo(node, { asked = true } = {}) {
  return (handler) => async (event) => {
    event?.preventDefault?.();
    if (asked) say(node);
    try {
      await handler(event);
    } catch (error) {
      if (error instanceof Refusal) {
        say(node, error.message);
        node.dispatchEvent(new CustomEvent("refused", { detail: error }));
      } else if (!(error instanceof NoAnswer)) throw error;
    }
  };
}

// The table may lie below a result, or on a phone far from its controls.
export function bringIntoView(node) {
  const block = node.offsetHeight > innerHeight ? "start" : "nearest";
  node.scrollIntoView({ block, behavior: prefersStillness() ? "auto" : "smooth" });
}

export function newSeed() {
  return Math.floor(Math.random() * 1e6);
}
