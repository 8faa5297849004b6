// Keep the drafts for good: ask the browser to, and save them all to one file.

import { Refusal } from "./api.js";
import { adoptDeck, deckFiles } from "./decks.js";
import { pickFile, saveFile } from "./files.js";
import { isFile, isParcel, packed, unpacked } from "./parcels.js";

const FORMAT = "cardwright drafts";
const MOST_MEGABYTES = 64;
let asked = false;

// Call once there is a draft, since a browser may put the question to the user.
export async function askToKeepDrafts() {
  if (asked) return;
  asked = true;
  const show = (lasting) => document.body.classList.toggle("fleeting", !lasting);
  try {
    show(await navigator.storage.persisted());
    show(await navigator.storage.persist());
  } catch {
    show(false); // as on plain http
  }
}

export function saveAllDrafts(shelf) {
  const drafts = shelf.drafts().map(([, draft]) => packed(draft));
  const all = { format: FORMAT, version: 1, drafts, decks: deckFiles() };
  saveFile("cardwright-drafts.json", JSON.stringify(all, null, 1));
}

// Replaces no draft and no deck. Gives how many drafts the file has, and how many were `added`.
export async function openAllDrafts(shelf) {
  const file = await pickFile(".json", MOST_MEGABYTES);
  const { drafts, decks } = checked(await file.text(), file.name);
  decks.forEach(adoptDeck);
  return { size: drafts.length, added: shelf.restore(drafts.map(unpacked)) };
}

function checked(text, name) {
  let all = null;
  try {
    all = JSON.parse(text);
  } catch {
    // It is refused below.
  }
  if (all?.format === FORMAT && all.version > 1)
    throw new Refusal({ message: `“${name}” is from a newer Cardwright. Reload, and try again.` });
  const every = (list, fits) => Array.isArray(list) && list.every(fits);
  if (all?.format === FORMAT && every(all.drafts, isParcel) && every(all.decks, isFile)) return all;
  throw new Refusal({
    message: `“${name}” is damaged, or was not made by “Save all drafts”. To open one routine, press Open on Routine.`,
  });
}
