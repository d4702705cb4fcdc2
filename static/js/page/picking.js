// What the ways of choosing files have in common.
import { closest } from "./dom.js";
import { showError } from "./toasts.js";

const { dataset } = document.documentElement;
let readings = 0;

/** @param {string} selector @param {(files: File[], input: HTMLInputElement) => unknown} take */
export function onPicked(selector, take) {
  document.addEventListener("change", (event) => {
    const input = closest(event.target, selector);
    if (!(input instanceof HTMLInputElement && input.files?.length)) return;
    const files = [...input.files];
    // So that the same files can be chosen again after they have changed.
    input.value = "";
    take(files, input);
  });
}

/** The page says that it is reading, and shows a failure. @param {() => Promise<unknown>} work */
export async function whileReading(work) {
  readings++;
  dataset.reading = "";
  await work().catch(showError);
  if (--readings === 0) delete dataset.reading;
}
