// Open and save files. The server is given a file's content, and never its place.

import { ask, Refusal } from "./api.js";
import { el } from "./dom.js";

export async function pickFile(accept, megabytes) {
  const file = await new Promise((resolve) => {
    const input = el("input", { type: "file", accept, onchange: () => resolve(input.files[0]) });
    input.click();
  });
  if (file.size > megabytes * 2 ** 20)
    throw new Refusal({ message: `“${file.name}” is past the limit of ${megabytes} MB` });
  return file;
}

// A text in any encoding that the command reads, or a workbook's first sheet.
export async function openFile(accept, { ofCards = false } = {}) {
  const file = await pickFile(accept, 4);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { text, warnings } = await ask("open", { name: file.name, base64, of_cards: ofCards });
  const doubt = warnings.join("\n"); // an encoding was assumed, and these are the names it gives
  if (doubt && !confirm(`${doubt.replaceAll("`", "")}.\n\nOpen it with those names?`))
    throw new Refusal({ message: doubt });
  return { name: file.name, text };
}

export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
