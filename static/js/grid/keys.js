// The shortcuts that work anywhere on the texts screen. tabloc.ui.features.editor.shortcuts lists them.
import { act } from "../page/actions.js";
import { closest } from "../page/dom.js";
import { ALT, nameOf } from "./key-names.js";
import { selectedEditor, togglePanel } from "./panel.js";

/** @returns {import("./grid.js").Grid | null} */
const grid = () => document.querySelector("tl-grid");

/** @param {string} selector @returns {HTMLElement | null} */
const find = (selector) => document.querySelector(selector);

/** What is typed must be saved first, and Python must know which row is meant. */
async function settle() {
  await selectedEditor()?.save();
  await grid()?.selecting;
}

/** @param {string} action @param {Record<string, unknown>} [args] */
const run = (action, args) => async () => {
  await settle();
  await act(action, args);
};

/** Presses the first button that has this `data-key`. @param {string} key */
const press = (key) => async () => {
  const selector = `:is(.row.selected, #panel, .offer) [data-key="${key}"]`;
  await grid()?.selecting;
  if (!find(selector)?.dataset.put) await settle();
  find(selector)?.click();
};

function nextLanguage() {
  const all = [...document.querySelectorAll(".side-languages .side-item")];
  const next = all[(all.findIndex((item) => item.ariaPressed === "true") + 1) % all.length];
  /** @type {HTMLElement | undefined} */ (next)?.click();
}

function search() {
  const input = /** @type {HTMLInputElement} */ (find("#search"));
  input.focus();
  input.select();
}

function openActions() {
  find('[popovertarget="bulk-menu"]')?.click();
  find("#bulk-menu button")?.focus();
}

/** @type {Record<string, () => unknown>} */
const ANYWHERE = {
  F1: run("shortcuts.show"),
  F8: run("grid.next_problem"),
  "Shift-F8": run("grid.next_problem", { back: true }),
  "Mod-f": search,
  "Mod-g": run("grid.ask_for_number"),
  "Mod-h": run("replace.show"),
  "Mod-k": run("formatting.show_links"),
  "Mod-s": settle,
  "Mod-Shift-s": run("download.everything"),
  "Alt-Enter": press("fix"),
  [`${ALT}-a`]: openActions,
  [`${ALT}-g`]: press("provider"),
  [`${ALT}-j`]: press("join"),
  [`${ALT}-Shift-j`]: () => selectedEditor()?.join(),
  [`${ALT}-l`]: nextLanguage,
  [`${ALT}-m`]: press("match"),
  [`${ALT}-n`]: press("comment"),
  [`${ALT}-o`]: press("other"),
  [`${ALT}-p`]: togglePanel,
  [`${ALT}-r`]: press("repeats"),
  [`${ALT}-s`]: () => selectedEditor()?.split(),
  [`${ALT}-t`]: press("term"),
  [`${ALT}-x`]: press("exclude"),
};

/** A field takes these keys first, for as long as it has typing of its own to undo.
 * @type {Record<string, () => unknown>} */
const UNDOING = {
  "Mod-z": run("editing.undo"),
  "Mod-y": run("editing.undo", { redo: true }),
  "Mod-Shift-z": run("editing.undo", { redo: true }),
};

/** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function commandFor(event) {
  const name = nameOf(event);
  if (closest(event.target, "#search") && ["Enter", "ArrowDown"].includes(name)) {
    const query = /** @type {HTMLInputElement} */ (event.target).value;
    return async () => (await act("texts.set_filter", { query })) && grid()?.focusRow(0);
  }
  if (closest(event.target, "input, textarea")) return ANYWHERE[name];
  if (event.key === "?" && !closest(event.target, "[contenteditable]")) return ANYWHERE.F1;
  // A key that is held down must not go on from typing into what was saved.
  if (name in UNDOING && (event.repeat || selectedEditor()?.hasUnsavedText)) return () => {};
  return ANYWHERE[name] ?? UNDOING[name];
}

/** Answers whether the key has a command. @param {KeyboardEvent} event */
export function runShortcut(event) {
  if (event.defaultPrevented || event.isComposing) return false;
  const command = find(".texts") && !find("dialog[open]") ? commandFor(event) : undefined;
  if (!command) return false;
  event.preventDefault();
  command();
  return true;
}

document.addEventListener("keydown", runShortcut);

document.addEventListener("click", (event) => {
  const command = closest(event.target, "[data-command]")?.dataset.command;
  if (command === "next-problem") ANYWHERE.F8();
  if (command === "panel") togglePanel();
});
