// Makes the site work offline. Files in the app directory never change, since its name has their hash, so they are served
// cache-first. The site's other files are served network-first. Requests for any other URL are not intercepted.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const APP_URL = new URL("app/", scope).href;
/** tools/site.js replaces this with the paths to cache. @type {string[]} */
const PATHS = [];
const CACHED_URLS = new Set(PATHS.map((path) => new URL(path, scope).href));

worker.addEventListener("install", (event) => {
  const requests = [...CACHED_URLS].map((url) => new Request(url, { cache: url.startsWith(APP_URL) ? "default" : "no-cache" }));
  const fillCache = async () => (await caches.open(APP_URL)).addAll(requests);
  event.waitUntil(fillCache().then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => {
  const isOutdated = (/** @type {string} */ name) => name !== APP_URL && /^app-\w+\/$/.test(name.replace(scope, ""));
  const deleteOutdatedCaches = async () => Promise.all((await caches.keys()).filter(isOutdated).map((name) => caches.delete(name)));
  event.waitUntil(deleteOutdatedCaches().then(() => worker.clients.claim()));
});

worker.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/s, "").replace(/\/index\.html$/, "/");
  if (event.request.method !== "GET" || !CACHED_URLS.has(url)) return;
  const readCache = () => caches.match(url, { cacheName: APP_URL, ignoreVary: true });
  const fetchFromNetwork = () => fetch(event.request, { cache: "no-cache" });
  const pendingResponse = url.startsWith(APP_URL) ? readCache().then((response) => response ?? fetchFromNetwork()) : fetchFromNetwork().catch(readCache);
  event.respondWith(pendingResponse.then((response) => response ?? Response.error()));
});
