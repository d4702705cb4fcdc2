// Files and folders, from a picker or dropped anywhere on the page.
import { act } from "./actions.js";
import { engine } from "./engine.js";
import { onPicked, whileReading } from "./picking.js";

/** @typedef {{path: string, file: File}} Offered */

const { dataset } = document.documentElement;

/** @param {string} name */
function isToolsFolder(name) {
  return (name.startsWith(".") && name !== ".vitepress") || name === "node_modules";
}

/** @param {Offered[] | Promise<Offered[]>} found */
function add(found) {
  return whileReading(async () => {
    const offered = await found;
    const files = offered.map(({ path, file }) => [path, file.size]);
    /** @type {number[]} */
    const wanted = await engine.call("adding.wanted", { files });
    const blobs = await Promise.all(wanted.map((index) => offered[index].file.arrayBuffer()));
    const paths = wanted.map((index) => offered[index].path);
    await act("adding.add", { paths, passed: offered.length - wanted.length }, blobs);
  });
}

/** @param {FileSystemEntry} entry @returns {Promise<Offered[]>} */
async function walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.filter(({ name }) => !isToolsFolder(name)).map(walk))));
  }
}

onPicked("[data-add-files]", (files) => {
  const offered = files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  add(offered.filter(({ path }) => !path.split("/").slice(1).some(isToolsFolder)));
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  dataset.dragging = "";
});
document.addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) delete dataset.dragging;
});
document.addEventListener("drop", (event) => {
  delete dataset.dragging;
  const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
  if (!items.length) return;
  event.preventDefault();
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : file ? [{ path: file.name, file }] : [];
  });
  add(Promise.all(found).then((lists) => lists.flat()));
});
