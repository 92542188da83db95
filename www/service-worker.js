// Keeps the whole site for offline use, one cache for each release.
//
// A tab stays with the release that it opened on, so it never sees a mix of two. A new release
// downloads in the background, and the next visit or reload gets it.
"use strict";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/**
 * The release's id, and each of its files with its integrity hash. `./dev build` fills this in.
 * @type {{ id: string, files: Record<string, string> }}
 */
const RELEASE = { id: "", files: {} };

// Copies of the site under other paths of the same host share one store of caches.
const FAMILY = `amqp-playground ${worker.registration.scope} `;
const CURRENT = FAMILY + RELEASE.id;
// A cache holds an entry below this address for each tab that uses it.
const TABS = `${worker.registration.scope}.tabs/`;

if (RELEASE.id) {
  worker.addEventListener("install", (event) => event.waitUntil(download()));
  worker.addEventListener("activate", (event) => event.waitUntil(adoptOpenTabs()));
  worker.addEventListener("fetch", answer);
  worker.addEventListener("message", (event) => event.waitUntil(meet(event)));
} else {
  // A development build: it only clears away a release that was once served from this address.
  worker.addEventListener("install", () => worker.skipWaiting());
  worker.addEventListener("activate", (event) => event.waitUntil(worker.registration.unregister()));
}

/** All or nothing: one file of another release, as in a half-finished upload, fails its hash. */
async function download() {
  const cache = await caches.open(CURRENT);
  await cache.addAll(
    Object.entries(RELEASE.files).map(
      ([path, integrity]) => new Request(path, { integrity, cache: "no-cache" }),
    ),
  );
  await worker.skipWaiting();
}

/** The tab of the first visit came from the network, and needs the cache to go on offline. */
async function adoptOpenTabs() {
  await worker.clients.claim();
  for (const tab of await worker.clients.matchAll()) {
    if (!(await releaseOf(tab.id))) await pin(tab.id);
    tab.postMessage(RELEASE.id);
  }
}

/** @param {ExtendableMessageEvent} event a tab, with the id of the release that it runs */
async function meet({ source, data }) {
  const release = FAMILY + data;
  if (source && "id" in source && (await caches.has(release))) await pin(source.id, release);
}

/** @param {FetchEvent} event */
function answer(event) {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(worker.registration.scope)) return;
  event.respondWith(request.mode === "navigate" ? openTab(event) : fileFor(event));
}

/** @param {FetchEvent} event */
async function openTab(event) {
  const address = event.request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  const page = await caches.match(address, {
    cacheName: CURRENT,
    ignoreSearch: true,
    ignoreVary: true,
  });
  if (!page) return fetch(event.request);
  // Full storage must not keep the page from opening: a tab without a pin uses this release.
  await pin(event.resultingClientId).catch(console.warn);
  event.waitUntil(dropUnusedReleases());
  return page;
}

/** @param {FetchEvent} event */
async function fileFor({ request, clientId, resultingClientId }) {
  const cacheName = (await releaseOf(clientId)) ?? CURRENT;
  // The worker that runs a tab's tools is a client of its own, and must get the tab's release.
  if (resultingClientId) await pin(resultingClientId, cacheName).catch(console.warn);
  return (await caches.match(request, { cacheName, ignoreVary: true })) ?? fetch(request);
}

/** @param {string} tab */
async function pin(tab, release = CURRENT) {
  const cache = await caches.open(release);
  await cache.put(TABS + tab, new Response(release));
}

/** @param {string} tab */
async function releaseOf(tab) {
  return (await caches.match(TABS + tab))?.text();
}

async function dropUnusedReleases() {
  for (const name of await caches.keys()) {
    if (!name.startsWith(FAMILY)) continue;
    const cache = await caches.open(name);
    const pins = (await cache.keys()).filter(({ url }) => url.startsWith(TABS));
    let used = name === CURRENT;
    for (const entry of pins) {
      if (await worker.clients.get(entry.url.slice(TABS.length))) used = true;
      else await cache.delete(entry);
    }
    // A release that is being installed has no tabs yet.
    const { installing, waiting } = worker.registration;
    if (!used && !installing && !waiting) await caches.delete(name);
  }
}
