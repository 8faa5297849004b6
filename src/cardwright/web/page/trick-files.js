// A routine as one `.trick` file, with its deck and its question. Saving never waits for Python,
// so this repeats a little of `language/using.py`, and a test holds the two together.

const QUESTION = /^# also measure: (.*)\n?/m;
const TEXT_OR_COMMENT = /["“”„][^"“”\n]*["“”]|['‘’][^'‘’\n]*['‘’]|#.*/g;
const USING = /^(?:[^:\n]*;)?[^\S\n]*using(?![\p{L}\d_])(?![^\S\n]*[(=])/imu;

export const namesItsDeck = (text) => USING.test(text.replace(TEXT_OR_COMMENT, '""'));

function usingLines(deck) {
  if (typeof deck === "string") return deck ? [`using ${deck}`] : [];
  const lines = deck.text.trimEnd().split(/\r\n?|\n/);
  return ["using deck:", ...lines.map((line) => line && `  ${line}`)];
}

// Takes a parcel. What is added goes last, so that no line changes its number.
export function trickFile({ text, deck, measure }) {
  const margin = text.match(/^([^\S\n]*)[^\s#]/m)?.[1] ?? "";
  const added = usingLines(deck).map((line) => line && margin + line);
  if (measure) added.unshift(`# also measure: ${measure}`);
  if (!added.length) return text;
  return `${text.replace(/\n$/, "")}\n${added.join("\n")}\n`;
}

export function readTrickFile(text) {
  return { text: text.replace(QUESTION, ""), measure: text.match(QUESTION)?.[1] };
}
