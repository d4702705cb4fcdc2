import { chunksFrom, database, write } from "./database.js";

export async function entries() {
  return (await database()).getAll("entries");
}

/** @param {string} id @param {string} json */
export function putEntry(id, json) {
  return write(["entries"], (transaction) => transaction.objectStore("entries").put(json, id));
}

/** @param {string} id */
export function erase(id) {
  const ownPreferences = IDBKeyRange.bound(`project ${id} `, `project ${id}!`);
  return write(["entries", "heads", "chunks", "preferences"], (transaction) =>
    Promise.all([
      transaction.objectStore("preferences").delete(ownPreferences),
      transaction.objectStore("entries").delete(id),
      transaction.objectStore("heads").delete(id),
      transaction.objectStore("chunks").delete(chunksFrom(id, 0)),
    ]),
  );
}

/** WebKitGTK has no `navigator.storage`, and older Safaris only part of it. */
export async function usage() {
  const { usage = 0, quota = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  return [usage, quota, (await navigator.storage?.persisted?.()) ?? false];
}

/** @param {string} name */
export async function preference(name) {
  return (await database()).get("preferences", name);
}

/** @param {string} name @param {string | undefined} value */
export function setPreference(name, value) {
  return write(["preferences"], async (transaction) => {
    const store = transaction.objectStore("preferences");
    await (value === undefined ? store.delete(name) : store.put(value, name));
  });
}
