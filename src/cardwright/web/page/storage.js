// What the browser keeps between visits. Each thing has its own key, so two tabs lose nothing.

import { warn } from "./notices.js";

const PREFIX = "cardwright:1:";
const FULL =
  "This browser has no room to keep your work, so a reload would lose it. Save it to a file.";
// What the browser would not take: its `value`, and the stored text that it was to go `over`.
const unsaved = new Map();

function stored(key) {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

// Whether another tab has written here while this tab's own value was waiting for room.
export function overtaken(key) {
  return unsaved.has(key) && unsaved.get(key).over !== stored(key);
}

function store() {
  for (const [key, { value }] of unsaved) {
    try {
      if (overtaken(key)) continue;
      localStorage.setItem(PREFIX + key, JSON.stringify(value));
      unsaved.delete(key);
    } catch {
      // It waits for the next try.
    }
  }
  warn("storage", unsaved.size ? FULL : "");
}

export function keep(key, value) {
  unsaved.set(key, { value, over: stored(key) });
  store();
}

export function recall(key) {
  try {
    return unsaved.get(key)?.value ?? JSON.parse(stored(key));
  } catch {
    return null;
  }
}

// What another tab has written there in the meantime stays.
export function forget(key) {
  if (!overtaken(key) && stored(key) !== null) localStorage.removeItem(PREFIX + key);
  unsaved.delete(key);
  store();
}

// Listen for what other tabs do to the keys that begin so.
export function watch(kind, listener) {
  addEventListener("storage", ({ key }) => (!key || key.startsWith(PREFIX + kind)) && listener());
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}

addEventListener("beforeunload", (event) => {
  store();
  if ([...unsaved.keys()].some((key) => /^draft:|^deck:|-form$/.test(key))) event.preventDefault();
});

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

// What is on a tab's screen is its own: a reload brings that back, and a new tab takes the latest.

export function pin(key, value) {
  try {
    sessionStorage.removeItem(PREFIX + key); // with no room, an older value must not stay
    sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // The tab then shares the latest.
  }
}

export function keepHere(key, value) {
  keep(key, value);
  pin(key, value);
}

export function recallHere(key) {
  try {
    const pinned = sessionStorage.getItem(PREFIX + key);
    if (pinned !== null) return JSON.parse(pinned);
  } catch {
    // As if nothing were pinned.
  }
  const latest = recall(key);
  pin(key, latest);
  return latest;
}
