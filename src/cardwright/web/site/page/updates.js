// Keep the site for use offline, and tell a tab that has been left open of a newer version.

import { el } from "./dom.js";

const HOME = new URL("..", import.meta.url);
const VERSION = import.meta.url.split("/").at(-2);
const notice = el("p", { id: "newer", role: "status" });
const offline = el("p", { id: "offline", role: "status" });
document.getElementById("alert").after(notice);
document.querySelector("header > a").before(offline);

const isKept = (version) => caches.match(HOME, { cacheName: `cardwright ${HOME} ${version}` });

// Ends when the host's version is kept whole, or cannot be.
async function keepHostsVersion() {
  const address = new URL("offline.js", HOME);
  const site = await navigator.serviceWorker.register(address, { updateViaCache: "none" });
  if (!site.installing) await site.update();
  const { installing } = site;
  if (installing) await new Promise((done) => installing.addEventListener("statechange", done));
}

async function isReady() {
  const site = await navigator.serviceWorker.getRegistration(HOME);
  if (!(site?.active || site?.waiting) || !(await isKept(VERSION))) return false;
  await navigator.serviceWorker.ready;
  return true;
}

// A page on plain http has no service workers, and a browser may refuse one. It then works online.
export async function keepForOffline() {
  const ready = () => isReady().catch(() => false);
  if (!(await ready())) {
    offline.textContent = "Storing for use offline…";
    await keepHostsVersion().catch(() => {});
  }
  offline.textContent = (await ready()) ? "Ready for use offline" : "Works online only";
  lookForNewer();
}

// A reload would bring a newer version only once that is kept whole.
async function hostHasNewer() {
  const html = await (await fetch(HOME, { cache: "no-cache" })).text();
  const version = html.match(/"(assets-\w+)\//)?.[1];
  if (!version || version === VERSION) return false;
  if (!navigator.serviceWorker?.controller) return true;
  await keepHostsVersion();
  return Boolean(await isKept(version));
}

async function lookForNewer() {
  if (!navigator.onLine || !(await hostHasNewer().catch(() => false))) return;
  const reload = el("button", { onclick: () => location.reload() }, "Reload");
  notice.replaceChildren("There is a newer version of the card table. Your drafts are kept. ", reload);
}

document.addEventListener("visibilitychange", () => document.hidden || lookForNewer());
addEventListener("online", () => offline.textContent && keepForOffline());
