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
  return write(["entries", "heads", "chunks"], (transaction) =>
    Promise.all([
      transaction.objectStore("entries").delete(id),
      transaction.objectStore("heads").delete(id),
      transaction.objectStore("chunks").delete(chunksFrom(id, 0)),
    ]),
  );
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
