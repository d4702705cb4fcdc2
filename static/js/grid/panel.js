// The side panel: its buttons type into the editor, and the arrow keys move between them.
import { closest } from "../page/dom.js";

/** @typedef {import("./editor.js").Editor} Editor */

/** @returns {HTMLElement[]} */
function controls() {
  const all = document.querySelectorAll("#panel :is(button, input, summary, a):not(:disabled)");
  return /** @type {HTMLElement[]} */ ([...all]).filter((control) => control.checkVisibility());
}

/** @returns {Editor | null} */
export function selectedEditor() {
  return document.querySelector("tl-grid .selected tl-editor");
}

export function togglePanelFocus() {
  const panel = document.getElementById("panel");
  if (panel?.contains(document.activeElement)) selectedEditor()?.focus();
  else (controls()[0] ?? panel)?.focus();
}

// The editor keeps the focus, so that what is half typed is not saved.
document.addEventListener("mousedown", (event) => {
  if (closest(event.target, "[data-put]")) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const order = closest(event.target, "[data-put]")?.dataset.put;
  if (order) selectedEditor()?.put(JSON.parse(order));
});

document.addEventListener("keydown", (event) => {
  if (!closest(event.target, "#panel") || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") selectedEditor()?.focus();
  if (!step || closest(event.target, "select, textarea")) return;
  const all = controls();
  const next = all[all.indexOf(/** @type {HTMLElement} */ (event.target)) + step];
  next?.focus();
  if (next) event.preventDefault();
});
