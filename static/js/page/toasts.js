import { showInDialog } from "./dialog.js";
import { byId, element } from "./dom.js";
import { engine } from "./engine.js";
import { detailsOf } from "./failure.js";

const SHOWN_MS = 5000;
const ERROR_SHOWN_MS = 15000;
const MOST = 3;
const toasts = byId("toasts");

/** @param {string} text @param {string} [tone] */
function toast(text, tone = "") {
  const close = Object.assign(element("button", "icon-button", "×"), { ariaLabel: "Dismiss" });
  const details = detailsOf(text);
  const shown = element("div", `toast ${tone}`, element("div", "", text, ...details), close);
  if (tone === "danger") shown.role = "alert";
  close.onclick = () => shown.remove();
  for (const old of [...toasts.children]) {
    if (old.firstChild?.firstChild?.textContent === text || toasts.children.length >= MOST)
      old.remove();
  }
  toasts.append(shown);
  if (details.length) return shown;
  setTimeout(() => shown.remove(), tone === "danger" ? ERROR_SHOWN_MS : SHOWN_MS);
  return shown;
}

/** @param {any} error */
export function showError(error) {
  if (error.kind === "EngineStopped" || showInDialog(error.message)) return;
  toast(error.message, "danger").dataset.refusal = "";
}

/** The errors of calls, which a later success outdates. Those of background work stay. */
export function shownErrors() {
  return toasts.querySelectorAll("[data-refusal]");
}

/** A region fails again at each repaint, and is announced once. */
const announced = new Set();
engine.on("failure", ({ text, details }) => {
  if (!announced.has(details)) toast(text, "danger");
  announced.add(details);
});

engine.on("toast", ({ text, tone }) => toast(text, tone));
