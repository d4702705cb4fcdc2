// <tl-editor>: a row's translation, with a field for each plural form or sentence. It fires
// "advance" to ask the grid for another row, and "leave" to hand the focus to its own.
import { act } from "../page/actions.js";
import { closest, element } from "../page/dom.js";
import { drafts } from "./drafts.js";
import { emphasisKeys } from "./emphasis.js";
import { Field } from "./field.js";
import { hideTools, showTools } from "./tools.js";

/** @typedef {import("./field.js").Form} Form */
/** @typedef {import("./schema.js").Run} Run */
/** @typedef {import("./drafts.js").Confirming} Confirming */

export class Editor extends HTMLElement {
  static observedAttributes = ["forms"];
  /** @type {Field[]} */
  #fields = [];
  /** What the project holds, as far as this element knows. */
  #stored = "";
  #isRebuilding = false;
  /** The field that last had the caret. */
  current = 0;

  constructor() {
    super();
    this.addEventListener("focusin", (event) => {
      this.current = this.#fields.findIndex(({ view }) => view.dom === event.target);
      this.#showTools();
      this.markSource();
    });
    this.addEventListener("focusout", (event) => {
      const next = /** @type {Node | null} */ (event.relatedTarget);
      if (this.#isRebuilding || this.contains(next)) return;
      hideTools();
      this.markSource();
      this.save();
      // From another row, undo means this row's saved change, not its keystrokes.
      if (closest(next, ".row")) for (const field of this.#fields) field.forgetHistory();
    });
  }

  get address() {
    const [project, locale, row] = ["project", "locale", "row"].map((n) => this.#attribute(n));
    return { project, locale, row: Number(row) };
  }

  get isEdited() {
    return Boolean(drafts.get(this.address)) || this.#fields.some(({ view }) => view.composing);
  }

  get hasUnsavedText() {
    return this.isEdited && !drafts.isSaving(drafts.get(this.address));
  }

  get #isBySentence() {
    return this.#fields[0]?.form.confirmed !== undefined;
  }

  connectedCallback() {
    this.#load();
  }

  disconnectedCallback() {
    this.save();
    this.#clear();
  }

  attributeChangedCallback() {
    if (this.#fields.length) this.#load();
  }

  /** @override */
  focus() {
    this.focusField(Math.min(this.current, this.#fields.length - 1));
  }

  /** @param {number} index From the end, if negative. */
  focusField(index) {
    const view = this.#fields.at(index)?.view;
    view?.focus();
    view?.dom.scrollIntoView({ block: "nearest" });
  }

  /** Highlights the source of the sentence that has the caret. */
  markSource() {
    const sources = this.closest(".row")?.querySelectorAll(".cell-source .sentence") ?? [];
    for (const [index, source] of sources.entries()) {
      source.classList.toggle("current", this.#fields[index]?.view.dom === document.activeElement);
    }
  }

  /** As tabloc.ui.core.panel words it.
   * @param {{row: number, texts?: Run[][], text?: Run[], insert?: Run[]}} order */
  put({ row, texts, text, insert }) {
    if (row !== this.address.row) return;
    if (texts && texts.length !== this.#fields.length) {
      drafts.set(this.address, texts);
      this.#load();
    } else {
      for (const [index, runs] of texts?.entries() ?? []) this.#fields[index].replace(runs);
    }
    if (text) this.#fields[this.current].replace(text);
    if (insert) this.#fields[this.current].insert(...insert);
    this.focus();
  }

  /** Saves only what was changed, so that looking at a text does not make it a person's.
   * @param {Confirming} [confirming] */
  async save(confirming) {
    const draft = drafts.get(this.address);
    if (!draft) return;
    const [before, sent] = [this.#stored, JSON.stringify(draft.texts)];
    this.#stored = sent;
    const problems = await drafts.save(draft, confirming);
    if (!problems && this.#stored === sent) this.#stored = before;
  }

  /** Asks where the source is to be cut, with the translation cut at the caret. */
  async split() {
    const before = this.#fields[this.current].runsBeforeCaret;
    if (!(await this.#recut("cutting.show", { before }))) return;
    // The field to which the dialog would give the focus back may be gone by then.
    const dialog = document.getElementById("dialog");
    dialog?.addEventListener("close", () => this.focus(), { once: true });
  }

  join() {
    return this.#recut("cutting.join");
  }

  /** @param {string} action @param {object} [args] */
  async #recut(action, args) {
    const sentence = this.current;
    await this.save();
    return act(action, { ...this.address, sentence, ...args });
  }

  /** @param {string} name */
  #attribute(name) {
    return this.getAttribute(name) ?? "";
  }

  #clear() {
    for (const field of this.#fields.splice(0)) field.view.destroy();
    this.replaceChildren();
  }

  #load() {
    /** @type {Form[]} */
    let forms = JSON.parse(this.#attribute("forms"));
    const stored = forms.map((form) => form.runs);
    const texts = drafts.get(this.address)?.texts ?? stored;
    this.#stored = JSON.stringify(stored);
    if (texts.length === 1 && forms[0].confirmed !== undefined) forms = [asOne(forms)];
    const hadFocus = this.contains(document.activeElement);
    this.#isRebuilding = shapeOf(forms) !== shapeOf(this.#fields.map((field) => field.form));
    if (this.#isRebuilding) this.#clear();
    for (const [index, form] of forms.entries()) {
      this.#fields[index] ??= this.#addField(form, texts[index] ?? [], index, forms.length);
      Object.assign(this.#fields[index], { form, runs: texts[index] ?? [] });
      this.#fields[index].view.dom.parentElement?.classList.toggle("confirmed", !!form.confirmed);
    }
    this.#isRebuilding = false;
    this.current = Math.min(this.current, forms.length - 1);
    // The row's lines are shared, so that each sentence stands beside its source.
    this.parentElement?.parentElement?.style.setProperty("--sentences", String(stored.length));
    if (hadFocus && !this.contains(document.activeElement)) this.focus();
  }

  /** @param {Form} form @param {Run[]} runs @param {number} index @param {number} count */
  #addField(form, runs, index, count) {
    const isSentence = form.confirmed !== undefined;
    const part = isSentence ? `sentence ${index + 1} of ${count}` : form.label;
    const attributes = {
      lang: this.#attribute("locale"),
      "aria-label": [this.#attribute("label"), part].filter(Boolean).join(", "),
    };
    const keys = {
      Enter: () => this.#next(index),
      "Mod-Enter": () => this.#confirm(index),
      "Ctrl-Enter": () => this.#confirm(index),
      "Shift-Mod-Enter": () => this.#confirm(),
      ArrowDown: () => field.isOnLastLine("down") && this.#step(index, 1),
      ArrowUp: () => field.isOnLastLine("up") && this.#step(index, -1),
      "Alt-ArrowDown": () => this.#tell("advance", { step: 1 }),
      "Alt-ArrowUp": () => this.#tell("advance", { step: -1 }),
      Escape: () => this.#cancel(),
      ...emphasisKeys(this, () => field),
    };
    /** @type {Field} */
    const field = new Field(form, runs, attributes, keys, () => this.#noteChange(field));
    const label = Object.assign(element("div", "form-label", form.label), { dir: "ltr" });
    if (form.label) this.append(label);
    this.append(isSentence ? element("div", "sentence", field.view.dom) : field.view.dom);
    return field;
  }

  /** @param {Field} changed */
  #noteChange(changed) {
    const texts = this.#fields.map((field) => field.runs);
    const isAsStored = JSON.stringify(texts) === this.#stored;
    drafts.set(this.address, isAsStored ? undefined : texts);
    changed.view.dom.parentElement?.classList.remove("confirmed");
    if (this.hasAttribute("limit")) this.#showTools();
  }

  /** Moves on at once, so that no keystroke is lost while the text is saved.
   * @param {number} index */
  #next(index) {
    if (this.#isBySentence || index === this.#fields.length - 1) this.save();
    return this.#step(index, 1);
  }

  /** One sentence, or else the whole text. @param {number} [index] */
  #confirm(index) {
    const sentence = this.#isBySentence ? index : undefined;
    const meant = sentence === undefined ? this.#fields : [this.#fields[sentence]];
    const hasText = meant.some((field) => field.runs.length);
    if (drafts.get(this.address)) this.save({ confirm: true, sentence });
    else if (hasText) act("editing.confirm", { ...this.address, sentence });
    return sentence === undefined ? this.#tell("advance", { step: 1 }) : this.#step(sentence, 1);
  }

  /** @param {number} index @param {number} step */
  #step(index, step) {
    if (!this.#fields[index + step]) return this.#tell("advance", { step, field: -(step < 0) });
    this.focusField(index + step);
    return true;
  }

  /** @param {string} name @param {object} [detail] */
  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { bubbles: true, detail }));
    return true;
  }

  #cancel() {
    if (!this.hasUnsavedText) return this.#tell("leave");
    drafts.set(this.address, undefined);
    this.#load();
    return true;
  }

  #showTools() {
    const field = this.#fields[this.current];
    /** @type {import("./tools.js").Command[]} */
    const commands = [];
    if (this.hasAttribute("prose")) commands.push(["Split", "Alt+S", () => this.split()]);
    if (this.#isBySentence) commands.push(["Join", "Alt+Shift+J", () => this.join()]);
    if (field) showTools(field, Number(this.#attribute("limit")), commands);
  }
}

/** @param {Form[]} forms */
function shapeOf(forms) {
  return JSON.stringify(forms.map((form) => form.label));
}

/** For a text whose sentences do not line up with the source's. @param {Form[]} forms */
function asOne(forms) {
  const source = forms.flatMap((form, index) => (index ? [" ", ...form.source] : form.source));
  const chips = Object.assign({}, ...forms.map((form) => form.chips));
  return { label: "", runs: [], source, optional: [], chips };
}

customElements.define("tl-editor", Editor);
