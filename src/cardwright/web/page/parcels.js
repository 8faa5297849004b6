// A routine packed to leave this browser, in a link or in the file of all drafts.
// A parcel has a `name`, a `text`, a `deck` and perhaps an expression to `measure`.
// Its deck is a built-in deck's name, or the `name` and `text` of a deck file.

import { adoptDeck, deckFile } from "./decks.js";
import { namesItsDeck } from "./trick-files.js";

export const isFile = (file) => typeof file?.name === "string" && typeof file.text === "string";

export function isParcel(parcel) {
  if (!isFile(parcel) || typeof (parcel.measure ?? "") !== "string") return false;
  return typeof parcel.deck === "string" || isFile(parcel.deck);
}

// No key of this browser's storage goes out or comes in.
const builtIn = (deck) => (deck.startsWith("deck:") ? "" : deck);

export function packed({ name, text, deck, measure }) {
  const carried = namesItsDeck(text) ? "" : (deckFile(deck) ?? builtIn(deck));
  return { name, text, deck: carried, measure: measure || undefined };
}

// Keeps its deck file, if it has one.
export function unpacked({ name, text, deck, measure }) {
  return {
    name,
    text: text.replace(/\r\n?/g, "\n"),
    deck: typeof deck === "string" ? builtIn(deck) : adoptDeck(deck),
    measure: measure?.replace(/[\r\n]/g, " "),
  };
}
