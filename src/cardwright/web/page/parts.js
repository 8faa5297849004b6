// A titled part of a result: a stack, a table or a grid, and then its lines and notes.

import { cribTable } from "./cribs.js";
import { el, worded } from "./dom.js";

function gridTable({ headings, rows, figures, tints }) {
  const line = ([first, ...cells], row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, first),
      cells.map((text, n) => el("td", { class: tints[row]?.[n + 1] || null }, text)),
    );
  const heads = headings.map((text) => el("th", { scope: "col" }, text));
  const table = el(
    "table",
    { class: figures ? "grid figures" : "grid" },
    el("thead", {}, el("tr", {}, heads)),
    el("tbody", {}, rows.map(line)),
  );
  return el("div", { class: "wide", tabindex: 0 }, table);
}

export function part(found) {
  const { title, cards, lines, headings, rows, grid, notes } = found;
  if (rows.length && !grid)
    return cribTable({
      caption: title,
      headings: headings.map((text, n) => ({ text, parts: [""], told: n === headings.length - 1 })),
      rows: rows.map((cells) => cells.map((text) => [[text, ""]])),
    });
  const card = ([text, style]) => el("li", { class: style || null }, text);
  return el(
    "figure",
    { class: "part" },
    el("figcaption", {}, title),
    cards.length > 0 && el("ol", { class: "stacked" }, cards.map(card)),
    rows.length > 0 && gridTable(found),
    lines.length > 0 && el("pre", {}, lines.join("\n")),
    notes.map((words) => el("p", { class: "hint" }, worded(words))),
  );
}
