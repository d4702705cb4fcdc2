// Hands the file chosen in an `input[data-upload]` to the action that it names.
import { act } from "./actions.js";
import { closest } from "./dom.js";
import { showError } from "./toasts.js";

const { dataset } = document.documentElement;

document.addEventListener("change", async (event) => {
  const input = /** @type {HTMLInputElement | null} */ (closest(event.target, "[data-upload]"));
  const file = input?.files?.[0];
  if (!input || !file) return;
  // So that the same file can be chosen again after it has changed.
  input.value = "";
  dataset.reading = "";
  try {
    const blobs = file.size <= Number(input.dataset.most) ? [await file.arrayBuffer()] : [];
    await act(input.dataset.upload ?? "", { name: file.name, size: file.size }, blobs);
  } catch (error) {
    showError(error);
  } finally {
    delete dataset.reading;
  }
});
