// Lends Python a repository's folder. The other end is tabloc/ui/features/repository/page_folder.py.
import { act } from "../page/actions.js";
import { closest } from "../page/dom.js";
import { engine } from "../page/engine.js";
import { onPicked, whileReading } from "../page/picking.js";
import { showError } from "../page/toasts.js";
import { database, write } from "../worker/database.js";
import { HandleFolder, UploadedFolder } from "./sources.js";

const { dataset } = document.documentElement;
const READS_AT_ONCE = 32;
const ACCESS = { mode: "readwrite" };
/** @type {Record<string, string>} */
const CAUSES = {
  NotAllowedError: "the browser was not allowed to use the folder; try again, and allow it",
  NotReadableError: "it has changed since it was chosen; read the folder again",
  TypeMismatchError: "a file stands where a folder should be, or the other way round",
  QuotaExceededError: "the disk is full",
};

/** A folder's token is its place here. @type {(HandleFolder | UploadedFolder)[]} */
const folders = [];
let nextBytes = new Uint8Array();

/** @param {HandleFolder | UploadedFolder} folder */
function lend(folder) {
  const inPlace = folder instanceof HandleFolder;
  return { token: folders.push(folder) - 1, name: folder.name, inPlace };
}

/** A preference by this name is erased with its project. @param {string} project */
function handleName(project) {
  return `project ${project} folder`;
}

/** @type {Record<string, (call: any, blobs: ArrayBuffer[]) => Promise<unknown>>} */
const OPERATIONS = {
  entries: ({ token, path }) => folders[token].entries(path),

  async read({ token, path, most }, blobs) {
    const file = await folders[token].file(path);
    if (file && file.size <= most) blobs.push(await file.arrayBuffer());
    return file?.size;
  },

  // Leaves out whatever is amiss, for `read` to tell.
  async readAll({ token, limits }, blobs) {
    /** @type {string[]} */
    const found = [];
    const waiting = Object.entries(limits);
    async function keepReading() {
      for (let next = waiting.pop(); next; next = waiting.pop()) {
        const [path, most] = next;
        /** @type {ArrayBuffer[]} */
        const own = [];
        await OPERATIONS.read({ token, path, most }, own).catch(() => {});
        if (own.length) found.push(path);
        blobs.push(...own);
      }
    }
    await Promise.all(Array.from({ length: READS_AT_ONCE }, keepReading));
    return found;
  },

  write: ({ token, path }) => /** @type {HandleFolder} */ (folders[token]).write(path, nextBytes),

  remember({ token, project }) {
    const [folder, name] = [folders[token], handleName(project)];
    return write(["preferences"], async (transaction) => {
      const store = transaction.objectStore("preferences");
      await (folder instanceof HandleFolder ? store.put(folder.handle, name) : store.delete(name));
    });
  },

  // Asked right after a click, without which the browser would not show its prompt.
  async recall({ project }) {
    const handle = await (await database()).get("preferences", handleName(project));
    if (!handle) return null;
    if ((await handle.requestPermission(ACCESS)) !== "granted") return null;
    const exists = await handle
      .keys()
      .next()
      .then(Boolean, () => false);
    return exists ? lend(new HandleFolder(handle)) : null;
  },
};

engine.on("folder-bytes", (bytes) => {
  nextBytes = bytes;
});

engine.on("folder-call", async (call) => {
  /** @type {ArrayBuffer[]} */
  const blobs = [];
  let answer;
  try {
    answer = { value: await OPERATIONS[call.operation](call, blobs) };
  } catch (/** @type {any} */ error) {
    answer = { error: CAUSES[error.name] ?? (error.message || error.name) };
  }
  engine.call("folder.answer", { id: call.id, ...answer }, blobs).catch(showError);
});

/** @param {HandleFolder | UploadedFolder} folder */
function open(folder) {
  return whileReading(() => act("folder.chosen", lend(folder)));
}

if ("showDirectoryPicker" in window) dataset.writesInPlace = "";

document.addEventListener("click", async (event) => {
  if (!closest(event.target, "[data-pick-folder]")) return;
  try {
    const handle = await /** @type {any} */ (window).showDirectoryPicker({ id: "repo", ...ACCESS });
    await open(new HandleFolder(handle));
  } catch (/** @type {any} */ error) {
    if (error.name !== "AbortError") showError(error);
  }
});

onPicked("[data-upload-folder]", (files) => open(new UploadedFolder(files)));
