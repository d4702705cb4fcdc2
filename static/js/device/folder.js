// Copies a model from a folder that the user picks. Its weights never pass through Python.
import { act } from "../page/actions.js";
import { engine } from "../page/engine.js";
import { onPicked } from "../page/picking.js";
import { showError } from "../page/toasts.js";
import { keepRuntime } from "./runner.js";
import { keep } from "./store.js";

/** @param {File[]} picked */
async function copy(picked) {
  const folder = picked[0].webkitRelativePath.split("/")[0];
  const files = new Map(
    picked.map((one) => [one.webkitRelativePath.slice(folder.length + 1), one]),
  );
  /** @type {Record<string, string>} */
  const needed = await engine.call("models.folder_files", { folder, paths: [...files.keys()] });
  const sources = [];
  const digests = [];
  for (const [name, path] of Object.entries(needed)) {
    const file = /** @type {File} */ (files.get(path));
    sources.push({ name, size: file.size, open: async () => file.stream() });
    digests.push(await digest(file));
  }
  // Named by its contents, so that other weights in a folder of the same name are another recipe.
  const hash = new DataView(await digest(new Blob(digests))).getUint32(0).toString(16);
  const model = `folder:${folder}@${hash}`;
  await keep(model, sources, () => {});
  await keepRuntime();
  await act("models.use", { provider: "local", model });
}

/** @param {Blob} blob */
async function digest(blob) {
  return crypto.subtle.digest("SHA-256", await blob.arrayBuffer());
}

onPicked("[data-model-folder]", async (picked, input) => {
  const button = input.parentElement ?? input;
  button.ariaBusy = "true";
  await copy(picked).catch(showError);
  button.ariaBusy = null;
});
