// Edits that are typed but not yet saved. They outlive their row's element, and a reload.
import { change } from "../page/engine.js";
import { load, store } from "../page/tab-storage.js";
import { showError } from "../page/toasts.js";

/** @typedef {import("./schema.js").Run} Run */
/** @typedef {{project: string, locale: string, row: number}} Address */
/** @typedef {Address & {texts: Run[][]}} Draft */
/** @typedef {{confirm: true, sentence?: number}} Confirming */

/** @param {Address} address */
const nameOf = ({ project, locale, row }) => `${project} ${locale} ${row}`;

/** Fires "change", and "saved" once an edit is durable. */
class Drafts extends EventTarget {
  /** @type {Record<string, Draft>} */
  #all = load("drafts");
  /** @type {WeakMap<Draft, Promise<string[] | undefined>>} */
  #saving = new WeakMap();

  /** @param {Address} address @returns {Draft | undefined} */
  get(address) {
    return this.#all[nameOf(address)];
  }

  /** @param {Address} address @param {Run[][] | undefined} texts */
  set(address, texts) {
    if (texts) this.#all[nameOf(address)] = { ...address, texts };
    else delete this.#all[nameOf(address)];
    store("drafts", this.#all);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} project */
  pendingIn(project) {
    return Object.values(this.#all).filter((draft) => draft.project === project);
  }

  /** @param {Draft | undefined} draft */
  isSaving(draft) {
    return Boolean(draft && this.#saving.has(draft));
  }

  /** Gives the text's problems, or nothing if it could not be saved.
   * @param {Draft} draft @param {Confirming} [confirming] */
  save(draft, confirming) {
    const saving = (!confirming && this.#saving.get(draft)) || this.#send(draft, confirming);
    this.#saving.set(draft, saving);
    return saving;
  }

  /** @param {Draft} draft @param {Confirming} [confirming]
   * @returns {Promise<string[] | undefined>} */
  async #send(draft, confirming) {
    let problems;
    let isSettled = true;
    try {
      problems = await change("editing.save", { ...draft, ...confirming });
    } catch (error) {
      showError(error);
      // A plain TablocError means that the row is gone, so trying again would not help.
      isSettled = /** @type {any} */ (error).kind === "TablocError";
    }
    this.#saving.delete(draft);
    if (isSettled && this.get(draft) === draft) this.set(draft, undefined);
    this.dispatchEvent(new Event("saved"));
    return problems;
  }
}

export const drafts = new Drafts();
