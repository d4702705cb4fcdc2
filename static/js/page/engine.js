import { Engine } from "../bridge.js";

export const engine = new Engine();

/** Fires "change" when `activity.calls`, the count of calls that may be writing, does. */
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
