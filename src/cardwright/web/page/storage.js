// What the browser keeps between visits. Each thing has its own key, so two tabs lose nothing.

import { warn } from "./notices.js";

const PREFIX = "cardwright:1:";
const unsaved = new Map();

export function keep(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  const problem =
    "This browser has no room to keep your work, so a reload would lose it. Save it to a file.";
  warn("storage", unsaved.size ? problem : "");
}

export function recall(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

export function forget(key) {
  if (!unsaved.delete(key) || storedKeys().includes(key)) localStorage.removeItem(PREFIX + key);
}

function storedKeys() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

// Every [key, value] whose key begins so.
export function recallAll(kind) {
  const keys = [...new Set([...storedKeys(), ...unsaved.keys()])].filter((key) =>
    key.startsWith(kind),
  );
  return keys
    .sort()
    .map((key) => [key, recall(key)])
    .filter(([, value]) => value);
}

// Keep a form's fields as they are typed, and put back those from last time.
export function remember(form) {
  const fields = [...form.elements].filter((field) => field.name);
  const property = (field) => (field.type === "checkbox" ? "checked" : "value");
  const before = recall(form.id) ?? {};
  for (const field of fields) {
    const usual = field[property(field)];
    field[property(field)] = before[field.name] ?? usual;
    if (field.selectedIndex === -1) field.value = usual;
  }
  const save = () => keep(form.id, Object.fromEntries(fields.map((f) => [f.name, f[property(f)]])));
  form.addEventListener("input", save);
  return save;
}
