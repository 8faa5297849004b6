// Open and save files. The server is given a file's content, and never its place.

import { ask, Refusal } from "./api.js";
import { el } from "./dom.js";

const LARGEST = 4 * 2 ** 20;

function picked(accept) {
  return new Promise((resolve) => {
    const input = el("input", { type: "file", accept, onchange: () => resolve(input.files[0]) });
    input.click();
  });
}

export async function openFile(accept) {
  const file = await picked(accept);
  if (file.size > LARGEST)
    throw new Refusal({ message: `“${file.name}” is past the limit of 4 MB` });
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { name: file.name, text: (await ask("open", { name: file.name, base64 })).text };
}

export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
