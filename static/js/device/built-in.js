// The browser's Translator API, which exists on the page but not in workers.
import { fault } from "./fault.js";

// Some browsers expose the API with nothing behind it, and never answer.
const PATIENCE_MS = 10_000;
// Others offer a language, and then never fetch it.
const STALL_MS = 60_000;
/** @type {Map<string, {translate(text: string): Promise<string>}>} */
const translators = new Map();
const api = () => /** @type {any} */ (globalThis).Translator;

export function exists() {
  return Boolean(api());
}

/**
 * Chrome calls Bokmål `no`. Another browser may know it only as `nb`.
 * @param {string} sourceLanguage @param {string} targetLanguage
 */
async function spelt(sourceLanguage, targetLanguage) {
  const pair = { sourceLanguage, targetLanguage };
  if (!Object.values(pair).includes("no") || (await ask(pair)) !== "unavailable") return pair;
  /** @param {string} code */
  const other = (code) => (code === "no" ? "nb" : code);
  return { sourceLanguage: other(sourceLanguage), targetLanguage: other(targetLanguage) };
}

/** @param {string} sourceLanguage @param {string} targetLanguage */
export async function availability(sourceLanguage, targetLanguage) {
  return ask(await spelt(sourceLanguage, targetLanguage));
}

/** @param {object} pair @returns {Promise<string>} */
async function ask(pair) {
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = api()?.availability(pair);
  return (await Promise.race([answer, silence]).catch(() => null)) ?? "unavailable";
}

/**
 * @param {string} sourceLanguage @param {string} targetLanguage
 * @param {import("./calls.js").Call} call
 */
export async function download(sourceLanguage, targetLanguage, { signal, progress }) {
  const stalled = new AbortController();
  const stall = () => stalled.abort();
  let watchdog = setTimeout(stall, STALL_MS);
  /** @param {EventTarget} events */
  const monitor = (events) =>
    events.addEventListener("downloadprogress", (event) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(stall, STALL_MS);
      progress(/** @type {ProgressEvent} */ (event).loaded);
    });
  try {
    const either = AbortSignal.any([signal, stalled.signal]);
    const pair = await spelt(sourceLanguage, targetLanguage);
    (await api().create({ ...pair, monitor, signal: either })).destroy();
  } catch (/** @type {any} */ error) {
    if (error.name === "NotAllowedError") {
      throw new Error("The browser needs a click for each language. Press this row's button.");
    }
    const cause = stalled.signal.aborted ? "nothing came for a minute" : error.name;
    throw new Error(`The browser did not get this language (${cause}). Try again, or use OPUS-MT.`);
  } finally {
    clearTimeout(watchdog);
  }
}

/** @param {string} sourceLanguage @param {string} targetLanguage @param {string} text */
export async function translate(sourceLanguage, targetLanguage, text) {
  const pair = `${sourceLanguage} to ${targetLanguage}`;
  if (!translators.has(pair)) {
    // Soon after a click, `create` would download the language unasked.
    if ((await availability(sourceLanguage, targetLanguage)) !== "available") {
      throw fault("language", `This browser has no model for ${pair}.`);
    }
    translators.set(pair, await api().create(await spelt(sourceLanguage, targetLanguage)));
  }
  try {
    return await translators.get(pair)?.translate(text);
  } catch (/** @type {any} */ error) {
    translators.delete(pair);
    throw fault("rejected", `The browser could not translate this text (${error.name}).`);
  }
}
