// A routine's parcel in an address's fragment, which a browser sends to no server.
// The fragment is `#share=1.` and JSON, deflated with zlib's checksum, in URL-safe base64.

import { Refusal } from "./api.js";
import { isParcel } from "./parcels.js";

const MARK = "#share=";
const LONGEST = 32_000; // characters
const LARGEST = 2 ** 20; // bytes, once inflated

const refusal = (message) => new Refusal({ message });
const damaged = () =>
  refusal("This link is damaged, or was cut short. Ask for it again, and copy all of it.");
const oversized = () =>
  refusal("This link is too large to open. Ask for the routine as a file instead.");

export const isLink = (fragment) => fragment.startsWith(MARK);

export async function linkTo(parcel) {
  const json = new Blob([JSON.stringify(parcel)]);
  const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `${MARK}1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (json.size > LARGEST || fragment.length > LONGEST)
    throw refusal("This routine is too large for a link. Save it, and send the file.");
  return location.origin + location.pathname + fragment;
}

export async function readLink(fragment) {
  if (fragment.length > LONGEST) throw oversized();
  // A sentence's last mark is often copied with a link.
  const [, version, base64] = fragment.slice(MARK.length).match(/^(\d+)\.([\w-]+)[.,)]?$/) ?? [];
  if (version && version !== "1")
    throw refusal("This link was made by a newer Cardwright. Reload the page, and try it again.");
  const shared = await inflated(base64).catch((error) => {
    throw error instanceof Refusal ? error : damaged();
  });
  if (!isParcel(shared)) throw damaged();
  return shared;
}

async function inflated(base64) {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0, chunk; !(chunk = await reader.read()).done; chunks.push(chunk.value)) {
    if ((size += chunk.value.length) > LARGEST) throw oversized();
  }
  return JSON.parse(await new Blob(chunks).text());
}
