// Serves one release from its own cache. Each file is checked against its hash as it is cached,
// so a site that is half uploaded, or changes meanwhile, is never installed.

/** @typedef {{build: string, precached: Record<string, string>, optional: Record<string, string>}} Release */
const worker = /** @type {ServiceWorkerGlobalScope & {RELEASE: Release}} */ (
  /** @type {unknown} */ (self)
);
// The site build puts this at the top of the file.
const { build, precached, optional } = worker.RELEASE;

const base = new URL("./", worker.location.href);
const PREFIX = `tabloc ${base.pathname} `;
const RELEASE_CACHE = PREFIX + build;
// Keyed by content, so that a heavy runtime outlives the releases that leave it unchanged.
const OPTIONAL_CACHE = `${PREFIX}optional`;
const OUTDATED_CLIENTS = "outdated-clients";

worker.addEventListener("install", (event) => event.waitUntil(precache()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("message", (event) => {
  if (event.data === "take-over") worker.skipWaiting();
});
worker.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (event.request.method !== "GET" || !url.href.startsWith(base.href)) return;
  const path = url.pathname.slice(base.pathname.length) || "index.html";
  if (Object.hasOwn(precached, path) || Object.hasOwn(optional, path)) {
    event.respondWith(respond(event, path));
  }
});

async function precache() {
  const cache = await caches.open(RELEASE_CACHE);
  const files = await Promise.all(
    Object.entries(precached).map(async ([path, hash]) => ({
      path,
      response: await download(path, hash),
    })),
  );
  await Promise.all(files.map(({ path, response }) => cache.put(path, response)));
}

async function takeOver() {
  const outdated = (await worker.clients.matchAll({ type: "all" })).map((client) => client.id);
  await (await caches.open(RELEASE_CACHE)).put(OUTDATED_CLIENTS, Response.json(outdated));

  for (const name of await caches.keys()) {
    const current = name === RELEASE_CACHE || name === OPTIONAL_CACHE;
    if (name.startsWith(PREFIX) && !current) await caches.delete(name);
  }
  const cache = await caches.open(OPTIONAL_CACHE);
  const wanted = new Set(Object.keys(optional).map(optionalKey));
  for (const request of await cache.keys()) {
    if (!wanted.has(request.url)) await cache.delete(request);
  }
  await worker.clients.claim();
}

/** @param {FetchEvent} event @param {string} path */
async function respond(event, path) {
  if (event.request.mode !== "navigate" && (await isOutdated(event.clientId))) {
    return new Response("Reload to finish updating Tabloc.", { status: 409 });
  }
  const [cacheName, key, hash] = Object.hasOwn(precached, path)
    ? [RELEASE_CACHE, path, precached[path]]
    : [OPTIONAL_CACHE, optionalKey(path), optional[path]];
  const cache = await caches.open(cacheName);
  const cached = await cache.match(key, { ignoreVary: true });
  if (cached) return cached;
  const response = await download(path, hash);
  event.waitUntil(cache.put(key, response.clone()));
  return response;
}

/** Whether a tab still runs an earlier release, whose files are gone. @param {string} clientId */
async function isOutdated(clientId) {
  const list = await caches.match(OUTDATED_CLIENTS, { cacheName: RELEASE_CACHE });
  return Boolean(list && (await list.json()).includes(clientId));
}

/** @param {string} path */
function optionalKey(path) {
  return new URL(`${path}?${encodeURIComponent(optional[path])}`, base).href;
}

/** @param {string} path @param {string} integrity */
async function download(path, integrity) {
  const response = await fetch(path, { integrity, cache: "no-cache" });
  // Some hosts redirect index.html to its folder, and a redirected response cannot open a page.
  return response.redirected ? new Response(response.body, response) : response;
}
