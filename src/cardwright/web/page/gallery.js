// The Tricks place: every routine as a tile, to be searched and opened.

import { about } from "./about.js";
import { $, reportingTo } from "./actions.js";
import { ask } from "./api.js";
import { el, svgAddress } from "./dom.js";
import { askToKeepDrafts, openAllDrafts, saveAllDrafts } from "./keeping.js";
import { watch } from "./storage.js";

const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

export function galleryPlace(shelf, onOpen) {
  const guarded = reportingTo($("gallery-problem"));
  let previews = null;

  function fan(name) {
    const card = (face) => el("img", { src: svgAddress(previews.faces[face]), alt: "" });
    return el("span", { class: "fan", "data-of": name }, (previews?.hands[name] ?? []).map(card));
  }

  function tile([key, { name, title, text }]) {
    const { effect = "", credit = "", why = "", title: own } = about(text);
    const open = el("button", { onclick: () => onOpen(key) }, own || name);
    const words = [
      el("h3", {}, open),
      el("p", {}, effect || text.trim().split("\n")[0].slice(0, 120)),
      !title && own && el("p", { class: "hint" }, name),
      credit && el("p", { class: "hint" }, credit),
    ];
    const node = el("li", { class: "panel" }, title && fan(name), el("div", {}, words));
    const told = text.match(/\bstart \d+|\bsay ".*/g) ?? []; // its size, and its patter
    const [names, rest] = [[name, own], [effect, credit, why, ...told]];
    return { node, names: folded(names.join(" ")), words: folded([...names, ...rest].join(" ")) };
  }

  function list() {
    const wanted = folded($("search").value);
    const fit = (words) => wanted.every((part) => words.some((word) => word.startsWith(part)));
    let found = 0;
    const groups = shelf.groups().map(([label, entries]) => {
      const tiles = entries.map(tile).filter(({ words }) => fit(words));
      tiles.sort((one, other) => fit(other.names) - fit(one.names));
      found += tiles.length;
      const nodes = tiles.map(({ node }) => node);
      return nodes.length ? [el("h2", {}, label), el("ul", { class: "tiles" }, nodes)] : [];
    });
    $("tiles").replaceChildren(...groups.flat());
    $("found").textContent = found ? `${found} found` : "No trick has those words.";
    const hasDrafts = shelf.drafts().length > 0;
    $("save-all").hidden = $("drafts-keeping").hidden = !hasDrafts;
    if (hasDrafts) askToKeepDrafts();
  }

  async function openAll() {
    const { size, added } = await openAllDrafts(shelf);
    $("search").value = "";
    list();
    const known = size > added ? ` Here already: ${size - added}.` : "";
    $("found").textContent = `Drafts added: ${added}.${known}`;
  }

  $("search").oninput = list;
  $("search").addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing && $("search").value.trim())
      $("tiles").querySelector("button")?.click();
  });
  $("save-all").onclick = () => saveAllDrafts(shelf);
  $("open-all").onclick = guarded(openAll);
  watch("draft:", list);
  return {
    enter: guarded(async () => {
      list();
      if (previews) return;
      previews = await ask("previews");
      for (const node of $("tiles").querySelectorAll(".fan"))
        node.replaceWith(fan(node.dataset.of));
    }),
  };
}
