// The site's IndexedDB database. Users' projects live here, so only ever append a migration.
import { openDB } from "idb";
import { scoped } from "./site.js";

/** @typedef {import("idb").IDBPDatabase} Database */

/** @type {((database: Database) => void)[]} */
const MIGRATIONS = [
  (database) => {
    database.createObjectStore("entries"); // project id -> its summary, as JSON
    database.createObjectStore("heads"); // project id -> {size, generation}
    database.createObjectStore("chunks"); // [project id, index] -> bytes of its SQLite file
    database.createObjectStore("preferences"); // name -> text
  },
];

/** @type {Promise<Database> | undefined} */
let opened;

export function database() {
  const forget = () => {
    opened = undefined;
  };
  opened ??= openDB(scoped(), MIGRATIONS.length, {
    upgrade(database, version) {
      for (const migrate of MIGRATIONS.slice(version)) migrate(database);
    },
    // Let a newer release in another tab migrate. This one then gets a VersionError.
    blocking(_current, _wanted, event) {
      /** @type {IDBDatabase} */ (event.target).close();
      forget();
    },
    terminated: forget,
  }).catch((error) => {
    forget();
    throw plainError(error);
  });
  return opened;
}

/**
 * Run `work` in one transaction, and resolve once that is on disk. A throw undoes it all.
 * @param {string[]} stores
 * @param {(transaction: import("idb").IDBPTransaction<unknown, string[], "readwrite">) => Promise<unknown>} work
 */
export async function write(stores, work) {
  const transaction = (await database()).transaction(stores, "readwrite", { durability: "strict" });
  try {
    await Promise.all([work(transaction), transaction.done]);
  } catch (error) {
    // The transaction knows the cause, such as a full quota; its requests only say "aborted".
    const cause = transaction.error ?? error;
    try {
      transaction.abort();
    } catch {
      // It had aborted already.
    }
    throw plainError(cause);
  }
}

/** Pyodide does not take a QuotaExceededError for an error, and would never end the await.
 * @param {any} error */
function plainError({ name, message }) {
  return Object.assign(new Error(message), { name });
}

/** @param {string} projectId @param {number} first */
export function chunksFrom(projectId, first) {
  return IDBKeyRange.bound([projectId, first], [projectId, Infinity]);
}
