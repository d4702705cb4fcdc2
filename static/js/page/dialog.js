import { byId, closest } from "./dom.js";
import { engine } from "./engine.js";
import { detailsOf } from "./failure.js";
import { morph } from "./regions.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

export function closeDialog() {
  dialog.close();
  // With its fields goes any key that was typed.
  dialog.replaceChildren();
}

/** Answers false if no dialog is open to show it. @param {string} message */
export function showInDialog(message) {
  const place = dialog.open ? dialog.querySelector(".dialog-error") : null;
  place?.replaceChildren(...(message ? [message, ...detailsOf(message)] : []));
  return Boolean(place);
}

engine.on("dialog", (html) => {
  if (!html) return closeDialog();
  morph(dialog, html);
  if (!dialog.open) dialog.showModal();
  if (!dialog.contains(document.activeElement) || !dialog.querySelector(".input")) {
    const first =
      dialog.querySelector(".input, .places :checked") ??
      dialog.querySelector("[type=submit].primary");
    /** @type {HTMLElement | null} */ (first)?.focus();
  }
});

// In a field of several lines, Enter alone breaks the line.
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  if (event.target instanceof HTMLTextAreaElement) event.target.form?.requestSubmit();
});

dialog.addEventListener("close", () => dialog.open || closeDialog());
dialog.addEventListener("click", (event) => closest(event.target, "[data-close]") && closeDialog());
