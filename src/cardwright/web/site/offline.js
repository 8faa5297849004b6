// The service worker, which keeps the site for use offline. The build puts ASSETS and FILES above.
// The page names the version of all the rest. Once a copy is kept, only whole copies are served.

const HOME = registration.scope;
const FAMILY = `cardwright ${HOME} `; // a host may have other sites, and other copies of this one
const PATIENCE = 4000;

const ours = async () => (await caches.keys()).filter((name) => name.startsWith(FAMILY));

// From the newest version that has it.
async function kept(address) {
  for (const cacheName of (await ours()).reverse()) {
    const response = await caches.match(address, { cacheName });
    if (response) return response;
  }
}

async function checked(address, hash) {
  const integrity = `sha256-${hash}`;
  return fetch(address, { integrity }).catch(() => fetch(address, { integrity, cache: "reload" }));
}

// The page goes in last, so that it is never kept without all that it needs.
async function install() {
  const page = await fetch(HOME, { cache: "no-cache" });
  const html = await page.text();
  if (!html.includes(ASSETS) || !html.includes("</html>"))
    throw new Error("the host has another version by now, or only part of this one");
  const cache = await caches.open(FAMILY + ASSETS);
  const store = async ([name, hash]) =>
    cache.put(HOME + name, (await kept(HOME + name)) ?? (await checked(HOME + name, hash)));
  await Promise.all(Object.entries(FILES).map(store));
  await cache.put(HOME, new Response(html, { headers: { "Content-Type": "text/html" } }));
}

// This waits until no tab uses an older version, whose files are then no longer needed.
async function activate() {
  const older = (await ours()).filter((name) => name !== FAMILY + ASSETS);
  await Promise.all(older.map((name) => caches.delete(name)));
  await clients.claim();
}

const fetchPage = (address) => fetch(address, { cache: "no-cache", redirect: "manual" });

// Ends when the worker of the host's version has kept all its files, or has failed to.
async function update() {
  await registration.update();
  const { installing } = registration;
  if (installing) await new Promise((done) => installing.addEventListener("statechange", done));
}

// The page of the host's version, if all of that can be had.
async function hostsPage(address) {
  const response = await fetchPage(address);
  if (response.type === "opaqueredirect" || response.status === 401) return response;
  const version = (await response.text()).match(/"(assets-\w+)\//)?.[1];
  if (!version) return null;
  const whole = () => caches.match(HOME, { cacheName: FAMILY + version });
  if (!(await whole())) await update();
  return whole();
}

async function newestPage(address) {
  if (!(await kept(HOME))) return fetchPage(address);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  return (await Promise.race([hostsPage(address), late]).catch(() => null)) ?? kept(HOME);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.split(/[?#]/)[0];
  if (request.method !== "GET" || !path.startsWith(HOME)) return;
  const name = path.slice(HOME.length);
  if (name === "" || name === "index.html") event.respondWith(newestPage(request.url));
  else if (/^(assets|pyodide)-/.test(name))
    event.respondWith(kept(path).then((response) => response ?? fetch(request)));
});
