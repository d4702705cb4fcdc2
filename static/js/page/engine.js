import { Engine } from "../bridge.js";

export const engine = new Engine();

/** `calls` counts the calls that may be writing. Fires "change" with it, and "success" after each
 * action that worked. */
export const activity = Object.assign(new EventTarget(), { calls: 0 });

/**
 * Call an action that may change the project, so that "Saved" waits for it.
 * @param {string} action @param {Record<string, unknown>} [args] @param {ArrayBuffer[]} [blobs]
 */
export async function change(action, args, blobs) {
  count(1);
  try {
    return await engine.call(action, args, blobs);
  } finally {
    count(-1);
  }
}

/** @param {number} step */
function count(step) {
  activity.calls += step;
  activity.dispatchEvent(new Event("change"));
}
