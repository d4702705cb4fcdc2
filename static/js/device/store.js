// The models on this device: a cache for each. Its facts go in last, and so mark it as whole.
import { factsOf } from "./facts.js";

const site = new URL(".", document.baseURI);
// Not `tabloc <path> `: the service worker clears those at each release.
const PREFIX = `tabloc-model ${site.pathname} `;
const FACTS = "facts.json";

/** @typedef {{name: string, size: number, open(): Promise<ReadableStream<Uint8Array>>}} Source */

/** @param {string} model */
export const cacheOf = (model) => PREFIX + model;
/** @param {string} name */
const keyOf = (name) => new URL(`model/${name}`, site).href;
export const FOLDER = keyOf("");

/** @param {string} model @returns {Promise<object | null>} */
export async function facts(model) {
  return (await caches.match(keyOf(FACTS), { cacheName: cacheOf(model) }))?.json() ?? null;
}

export async function names() {
  const all = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  return all.map((name) => name.slice(PREFIX.length));
}

/** @param {string} model */
export function remove(model) {
  return caches.delete(cacheOf(model));
}

/** @param {string} model @param {Source[]} files @param {(share: number) => void} progress */
export function keep(model, files, progress, revision = "") {
  return navigator.locks.request(cacheOf(model), async () => {
    if (await facts(model)) return;
    try {
      await fill(await caches.open(cacheOf(model)), files, progress, revision);
    } catch (/** @type {any} */ error) {
      await remove(model);
      if (error.name !== "QuotaExceededError") throw error;
      throw new Error("The browser has no room for this model. Free some disk space.");
    }
    navigator.storage?.persist?.();
  });
}

/** @param {Cache} cache @param {Source[]} files @param {(share: number) => void} progress */
async function fill(cache, files, progress, revision = "") {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  let received = 0;
  for (const file of files) {
    const expected = received + file.size;
    const counter = new TransformStream({
      transform(chunk, stream) {
        received += chunk.length;
        if (received > expected) return stream.terminate();
        progress(received / size);
        stream.enqueue(chunk);
      },
    });
    await cache.put(keyOf(file.name), new Response((await file.open()).pipeThrough(counter)));
    if (received !== expected) throw new Error(`${file.name} is not of the size that was listed.`);
  }
  /** @param {string} name */
  const read = async (name) => (await cache.match(keyOf(name)))?.text() ?? "";
  await cache.put(keyOf(FACTS), Response.json({ ...(await factsOf(read)), size, revision }));
}
