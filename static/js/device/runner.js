// Runs a stored model in a worker. Ending the worker is the only way to get its memory back, so it
// holds one model, and ends when another is wanted or it has been idle.
import { offline } from "../offline.js";
import { fault } from "./fault.js";
import { cacheOf, FOLDER, names } from "./store.js";

const SCRIPT = "optional/model-worker.js";
const WASM = "optional/model-runtime.wasm";
const IDLE_MS = 60_000;

/** @type {{model: string, worker: Worker} | undefined} */
let running;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let idle;
/** @type {Promise<unknown>} */
let last = Promise.resolve();

/** @param {string} model @param {string} source @param {string} target @param {string} text */
export function translate(model, source, target, text) {
  const answer = last.then(() => ask(model, { source, target, text }));
  last = answer.catch(() => {});
  return answer;
}

/** @param {string} model @param {object} sentence */
async function ask(model, sentence) {
  clearTimeout(idle);
  if (running?.model !== model) end();
  running ??= { model, worker: new Worker(SCRIPT, { type: "module" }) };
  const { worker } = running;
  const reply = await new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve({ error: "its runtime did not load. Go online and try again." });
    const wasm = new URL(WASM, document.baseURI).href;
    worker.postMessage({ ...sentence, cacheName: cacheOf(model), folder: FOLDER, wasm });
  });
  idle = setTimeout(end, IDLE_MS);
  if ("error" in reply) {
    end();
    throw fault("language", `${model} could not run: ${reply.error}`);
  }
  if (!reply.finished) throw fault("cut-off", "The model ran on without ending the sentence.");
  return [reply.text, reply.lossy];
}

function end() {
  running?.worker.terminate();
  running = undefined;
}

/** Has the service worker cache the runtime, so that a model's first use may be offline. */
export async function keepRuntime() {
  if (!navigator.serviceWorker?.controller || !(await names()).length) return;
  await Promise.allSettled([SCRIPT, WASM].map(async (path) => (await fetch(path)).blob()));
}

// A new release may have replaced the runtime, and the first takes control after a delay.
offline.addEventListener("ready", keepRuntime);
navigator.serviceWorker?.addEventListener("controllerchange", keepRuntime);
