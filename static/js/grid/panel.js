// The side panel: its buttons type into the editor, and the arrow keys move between them.
import { closest } from "../page/dom.js";
import { activity, engine } from "../page/engine.js";

/** @typedef {import("./editor.js").Editor} Editor */

const LISTS = "#panel, #bulk-menu";
const root = document.documentElement;

/** @param {Element} list @returns {HTMLElement[]} */
function controls(list) {
  const all = list.querySelectorAll(":is(button, input, summary, a):not(:disabled)");
  return /** @type {HTMLElement[]} */ ([...all]).filter((control) => control.checkVisibility());
}

/** @returns {Editor | null} */
export function selectedEditor() {
  return document.querySelector("tl-grid .selected tl-editor");
}

function leavePanel() {
  delete root.dataset.panel;
  selectedEditor()?.focus();
}

engine.on("panel", (region) => {
  root.dataset.panel = "";
  document.querySelector(`[data-region="${region}"] > *`)?.scrollIntoView();
});

/** On a narrow screen, the panel shows only while `data-panel` is set. */
export function togglePanel() {
  const panel = document.getElementById("panel");
  if (!panel) return;
  const isByButton = Boolean(closest(document.activeElement, ".panel-toggle"));
  const isOpen = isByButton ? "panel" in root.dataset : panel.contains(document.activeElement);
  if (isOpen) return leavePanel();
  root.dataset.panel = "";
  (controls(panel)[0] ?? panel).focus();
  document.querySelector(".row.selected")?.scrollIntoView({ block: "nearest" });
}

// The editor keeps the focus, so that what is half typed is not saved.
document.addEventListener("mousedown", (event) => {
  if (closest(event.target, "[data-put]")) event.preventDefault();
});

/** @type {HTMLElement | null} */
let pressed = null;

document.addEventListener("click", (event) => {
  const order = closest(event.target, "[data-put]")?.dataset.put;
  if (order) selectedEditor()?.put(JSON.parse(order));
  pressed = closest(event.target, ":is(#panel, .row, .offer) button[data-action]");
});

// After a button has done its work, typing goes on. Its action may well have removed it.
activity.addEventListener("success", () => {
  const focused = document.activeElement;
  if (pressed && (focused === pressed || focused === document.body)) selectedEditor()?.focus();
  pressed = null;
});

document.addEventListener("keydown", (event) => {
  const list = closest(event.target, LISTS);
  if (!list || event.isComposing) return;
  if (event.key === "Escape" && list.id === "panel") leavePanel();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || closest(event.target, "select, textarea")) return;
  const all = controls(list);
  const next = all.at((all.indexOf(/** @type {HTMLElement} */ (event.target)) + step) % all.length);
  next?.focus();
  if (next) event.preventDefault();
});
