// Runs the Python action that an element names: `data-action` on a click or a form's submission,
// `data-change` on a change, and `data-input` after a pause in typing.
import { showInDialog } from "./dialog.js";
import { closest } from "./dom.js";
import { activity, change } from "./engine.js";
import { restore } from "./regions.js";
import { showError, shownErrors } from "./toasts.js";

const TYPING_PAUSE_MS = 200;
/** @type {WeakSet<Element>} */
const waiting = new WeakSet();

/**
 * Answers whether it succeeded. A failure is shown.
 * @param {string} action @param {Record<string, unknown>} [args] @param {ArrayBuffer[]} [blobs]
 */
export async function act(action, args, blobs) {
  showInDialog("");
  return attempt(action, args, blobs);
}

/** @param {string} action @param {Record<string, unknown>} [args] @param {ArrayBuffer[]} [blobs] */
async function attempt(action, args, blobs) {
  const earlier = shownErrors();
  try {
    await change(action, args, blobs);
    for (const toast of earlier) toast.remove();
    activity.dispatchEvent(new Event("success"));
    return true;
  } catch (error) {
    showError(error);
    return false;
  }
}

/** @param {HTMLElement} source */
function argumentsOf(source) {
  const form = source.closest("form");
  /** @type {Record<string, unknown>} */
  const args = {};
  for (const control of /** @type {HTMLInputElement[]} */ ([...(form?.elements ?? [source])])) {
    if (control.type === "radio" && !control.checked) continue;
    const value = control.files?.[0]?.name ?? control.value;
    if (control.name) args[control.name] = control.type === "checkbox" ? control.checked : value;
  }
  return { ...args, ...JSON.parse(source.dataset.args ?? "{}") };
}

/** The contents of the files chosen in a form. @param {HTMLElement} source */
function filesIn(source) {
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (
    source.querySelectorAll("input[name][type=file]")
  );
  const files = [...inputs].flatMap((input) => [...(input.files ?? [])]);
  return Promise.all(files.map((file) => file.arrayBuffer())).catch(() => []);
}

/** @param {HTMLElement} source @param {Element} [indicator] */
async function runOnce(source, indicator = source) {
  if (waiting.has(source)) return false;
  waiting.add(source);
  indicator.ariaBusy = "true";
  // A language that was typed without Enter is meant too.
  const entry = source.closest(".toolbar")?.querySelector("form[data-reset]");
  const succeeded =
    (!(entry instanceof HTMLFormElement) || (await enter(entry))) &&
    (await act(source.dataset.action ?? "", argumentsOf(source), await filesIn(source)));
  indicator.ariaBusy = null;
  waiting.delete(source);
  return succeeded;
}

document.addEventListener("click", (event) => {
  const button = closest(event.target, "button[data-action]");
  if (!button) return;
  closest(button, "[popover]")?.hidePopover();
  runOnce(button);
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.action) return;
  await ("reset" in form.dataset ? enter(form) : runOnce(form, event.submitter ?? form));
});

/** Cleared at once, so that the next entry can be typed while this one is saved.
 * @param {HTMLFormElement} form */
async function enter(form) {
  const input = /** @type {HTMLInputElement} */ (form.elements[0]);
  const [typed, args] = [input.value, argumentsOf(form)];
  form.reset();
  const succeeded = !typed.trim() || (await act(form.dataset.action ?? "", args));
  if (!succeeded) input.value ||= typed;
  return succeeded;
}

document.addEventListener("change", async (event) => {
  const control = closest(event.target, "[data-change]");
  if (!control) return;
  const succeeded = await act(control.dataset.change ?? "", argumentsOf(control));
  // A change that opened a dialog may yet be cancelled there.
  if (!succeeded || (!control.closest("dialog") && document.querySelector("dialog[open]"))) {
    restore(control);
  }
});

/** @type {ReturnType<typeof setTimeout> | undefined} */
let pause;
document.addEventListener("input", (event) => {
  const { inputType } = /** @type {InputEvent} */ (event);
  const isSuggestion = !inputType || inputType === "insertReplacementText";
  const form = /** @type {HTMLFormElement | null} */ (closest(event.target, "form[data-reset]"));
  if (form && isSuggestion && event.isTrusted) form.requestSubmit();

  const control = closest(event.target, "[data-input]");
  if (!control) return;
  clearTimeout(pause);
  const args = argumentsOf(control);
  showInDialog(""); // Now, since after the pause it might be the error of a quick Save.
  pause = setTimeout(() => attempt(control.dataset.input ?? "", args), TYPING_PAUSE_MS);
});
