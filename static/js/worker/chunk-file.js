// A project's SQLite file: whole in Emscripten's memory file system, and in chunks in IndexedDB.
import { unwrap } from "idb";
import { chunksFrom, database, write } from "./database.js";
import { scoped } from "./site.js";

// Part of the stored format. Smaller chunks load slowly; larger ones make each edit slow.
const CHUNK = 16 * 1024;

/** @typedef {{node: any, dirty: Set<number>, generation: string | undefined}} Copy */

export class ChunkFile {
  #fs;
  #projectId;
  #flushes;
  /** @type {Copy | undefined} */
  #copy;

  /** @param {any} fs @param {string} projectId @param {() => void} onForeignFlush */
  constructor(fs, projectId, onForeignFlush) {
    this.#fs = fs;
    this.#projectId = projectId;
    this.#flushes = new BroadcastChannel(scoped("flushes", projectId));
    this.#flushes.onmessage = () => onForeignFlush();
  }

  /** Put the newest saved copy at `path`, and track what is written to it. @param {string} path */
  async load(path) {
    this.#copy = undefined;
    const transaction = (await database()).transaction(["heads", "chunks"]);
    const [head, chunks] = await Promise.all([
      transaction.objectStore("heads").get(this.#projectId),
      transaction.objectStore("chunks").getAll(chunksFrom(this.#projectId, 0)),
      transaction.done,
    ]);
    const size = head?.size ?? 0;
    if (chunks.length !== Math.ceil(size / CHUNK)) throw new Error("part of it is missing");
    const bytes = new Uint8Array(size);
    for (const [index, chunk] of chunks.entries()) bytes.set(chunk, index * CHUNK);

    this.#fs.writeFile(path, bytes, { canOwn: true });
    const { node } = this.#fs.lookupPath(path);
    this.#copy = { node, dirty: trackWrites(node), generation: head?.generation };
  }

  async flush() {
    const copy = this.#copy;
    if (!copy?.dirty.size) return;
    // Taken before any await: SQLite may write again while the transaction is under way.
    const size = copy.node.usedBytes;
    const count = Math.ceil(size / CHUNK);
    const marked = [...copy.dirty];
    copy.dirty.clear();
    const chunks = marked
      .filter((index) => index < count)
      .map((index) => ({
        index,
        bytes: copy.node.contents.slice(index * CHUNK, Math.min((index + 1) * CHUNK, size)),
      }));

    const id = this.#projectId;
    const generation = crypto.randomUUID();
    try {
      await write(["heads", "chunks"], async (transaction) => {
        // All is asked for at once: in a run, each reply waits for this busy thread.
        const previous = transaction.objectStore("heads").get(id);
        // Unwrapped, to spare a promise for each chunk.
        const store = unwrap(transaction).objectStore("chunks");
        for (const { index, bytes } of chunks) store.put(bytes, [id, index]);
        unwrap(transaction).objectStore("heads").put({ size, generation }, id);
        const head = await previous;
        // Chunks of one copy laid over another would corrupt the database. A throw undoes them.
        if (head?.generation !== copy.generation) {
          throw new DOMException("Another writer has saved since.", "OutdatedCopyError");
        }
        if (head && size < head.size) store.delete(chunksFrom(id, count));
      });
    } catch (error) {
      for (const index of marked) copy.dirty.add(index);
      throw error;
    }
    copy.generation = generation;
    this.#flushes.postMessage(null);
  }

  close() {
    this.#copy = undefined;
    this.#flushes.close();
  }
}

/** Gives the live set of chunks that were written to or cut off. @param {any} node */
function trackWrites(node) {
  /** @type {Set<number>} */
  const dirty = new Set();
  /** @param {number} start @param {number} end */
  const mark = (start, end) => {
    for (let index = Math.floor(start / CHUNK); index * CHUNK < end; index++) dirty.add(index);
  };
  // Copied, because every file in the file system shares these tables.
  const { stream_ops: streamOps, node_ops: nodeOps } = node;
  node.stream_ops = {
    ...streamOps,
    /** @param {[unknown, unknown, number, number, number]} args */
    write(...args) {
      const [, , , length, position] = args;
      mark(Math.min(position, node.usedBytes), position + length);
      return streamOps.write(...args);
    },
  };
  node.node_ops = {
    ...nodeOps,
    /** @param {unknown} target @param {{size?: number}} attributes */
    setattr(target, attributes) {
      const { size = node.usedBytes } = attributes;
      if (size !== node.usedBytes) {
        mark(Math.min(size, node.usedBytes), Math.max(size, node.usedBytes));
      }
      return nodeOps.setattr(target, attributes);
    },
  };
  return dirty;
}
