// Answers tabloc.hosts.browser.device, whose worker can reach none of these by itself.
import { engine } from "../page/engine.js";
import * as builtIn from "./built-in.js";
import * as runner from "./runner.js";
import * as store from "./store.js";

/** @typedef {{signal: AbortSignal, progress(share: number): void}} Call */

const PROGRESS_MS = 250;

/**
 * @param {string} model @param {string} revision @param {[string, string, number][]} files
 * @param {Call} call
 */
async function download(model, revision, files, { signal, progress }) {
  const sources = files.map(([name, url, size]) => ({
    name,
    size,
    async open() {
      const response = await fetch(url, { signal, credentials: "omit", cache: "no-store" });
      if (response.ok && response.body) return response.body;
      throw new Error(`The hub answered with error ${response.status} for ${name}.`);
    },
  }));
  await store.keep(model, sources, progress, revision).catch((error) => {
    const isNetwork = error instanceof TypeError || error.name === "NetworkError";
    throw isNetwork ? new Error("The download broke off. Check your connection.") : error;
  });
  await runner.keepRuntime();
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const CALLS = {
  "built-in-exists": builtIn.exists,
  "built-in-availability": builtIn.availability,
  "built-in-download": builtIn.download,
  "built-in-translate": builtIn.translate,
  download,
  facts: store.facts,
  names: store.names,
  remove: store.remove,
  translate: runner.translate,
};

/** @type {Map<number, AbortController>} */
const underWay = new Map();

engine.on("device-cancel", (id) => underWay.get(id)?.abort());
engine.on("device-call", async ({ id, name, args }) => {
  /** @param {object} news */
  const tell = (news) => engine.call("device-news", { id, ...news }).catch(() => {});
  /** @type {number | undefined} */
  let untold;
  /** @param {number} share */
  const progress = (share) => {
    if (untold === undefined) {
      setTimeout(() => {
        tell({ share: untold });
        untold = undefined;
      }, PROGRESS_MS);
    }
    untold = share;
  };
  const abort = new AbortController();
  underWay.set(id, abort);
  try {
    tell({ value: await CALLS[name](...args, { signal: abort.signal, progress }) });
  } catch (/** @type {any} */ error) {
    tell({ error: String(error.message), fault: error.fault });
  } finally {
    underWay.delete(id);
  }
});
