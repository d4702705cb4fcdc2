// <tl-editor>: a row's translation, with a field for each plural form. It fires "advance" to ask
// the grid for the next row.
import { act } from "../page/actions.js";
import { element } from "../page/dom.js";
import { drafts } from "./drafts.js";
import { Field } from "./field.js";
import { togglePanelFocus } from "./panel.js";
import { chipClass, chipLabel } from "./schema.js";

/** @typedef {import("./field.js").Form} Form */

export class Editor extends HTMLElement {
  static observedAttributes = ["forms"];
  /** @type {Field[]} */
  #fields = [];
  /** What the project holds, as far as this element knows. */
  #stored = "";

  constructor() {
    super();
    this.addEventListener("focusin", () => this.#showTools());
    this.addEventListener("focusout", (event) => {
      if (this.contains(/** @type {Node | null} */ (event.relatedTarget))) return;
      toolbar()?.replaceChildren();
      this.#save(false);
    });
  }

  get address() {
    const [project, locale, row] = ["project", "locale", "row"].map((n) => this.#attribute(n));
    return { project, locale, row: Number(row) };
  }

  get isEdited() {
    return Boolean(drafts.get(this.address)) || this.#fields.some(({ view }) => view.composing);
  }

  connectedCallback() {
    this.#load();
  }

  disconnectedCallback() {
    this.#save(false);
    this.#clear();
  }

  attributeChangedCallback() {
    if (this.#fields.length) this.#load();
  }

  /** @override */
  focus() {
    this.#fields[0]?.view.focus();
  }

  /** As tabloc.ui.panel words it.
   * @param {{row: number, texts?: Form["runs"][], text?: Form["runs"], insert?: Form["runs"]}} order */
  put({ row, texts, text, insert }) {
    if (row !== this.address.row) return;
    for (const [index, runs] of texts?.entries() ?? []) this.#fields[index]?.replace(runs);
    if (text) this.#fields[0].replace(text);
    for (const run of insert ?? []) this.#fields[0].insert(run);
    this.focus();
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
    const forms = JSON.parse(this.#attribute("forms"));
    const stored = forms.map((form) => form.runs);
    const texts = drafts.get(this.address)?.texts ?? stored;
    this.#stored = JSON.stringify(stored);
    if (String(forms.map((f) => f.label)) !== String(this.#fields.map((f) => f.form.label))) {
      this.#clear();
    }
    for (const [index, form] of forms.entries()) {
      this.#fields[index] ??= this.#addField(form, texts[index] ?? [], index);
      Object.assign(this.#fields[index], { form, runs: texts[index] ?? [] });
    }
  }

  /** @param {Form} form @param {import("./schema.js").Run[]} runs @param {number} index */
  #addField(form, runs, index) {
    const attributes = {
      lang: this.#attribute("locale"),
      spellcheck: "true",
      "aria-label": [this.#attribute("label"), form.label].filter(Boolean).join(", "),
    };
    const keys = {
      Enter: () => this.#next(index),
      "Mod-Enter": () => this.#finish(true),
      "Ctrl-Enter": () => this.#finish(true),
      "Alt-ArrowDown": () => this.#advance(1),
      "Alt-ArrowUp": () => this.#advance(-1),
      "Alt-p": () => {
        togglePanelFocus();
        return true;
      },
      Escape: () => this.#cancel(),
    };
    const field = new Field(form, runs, attributes, keys, () => this.#noteChange());
    if (form.label) this.append(element("div", "form-label", form.label));
    this.append(field.view.dom);
    return field;
  }

  #noteChange() {
    const texts = this.#fields.map((field) => field.runs);
    const isAsStored = JSON.stringify(texts) === this.#stored;
    drafts.set(this.address, isAsStored ? undefined : texts);
  }

  /** Saves only what was changed, so that looking at a text does not make it a person's.
   * @param {boolean} confirm */
  async #save(confirm) {
    const draft = drafts.get(this.address);
    if (!draft) return [];
    const [before, sent] = [this.#stored, JSON.stringify(draft.texts)];
    this.#stored = sent;
    const problems = await drafts.save(draft, confirm);
    if (!problems && this.#stored === sent) this.#stored = before;
    return problems;
  }

  /** @param {number} index */
  #next(index) {
    const field = this.#fields[index + 1];
    field?.view.focus();
    return Boolean(field) || this.#finish(false);
  }

  /** Moves on at once, so that no keystroke is lost while the text is saved.
   * @param {boolean} confirm */
  #finish(confirm) {
    const hasText = this.#fields.some((field) => field.runs.length);
    if (drafts.get(this.address)) this.#save(confirm);
    else if (confirm && hasText) act("editing.confirm", this.address);
    return this.#advance(1);
  }

  /** @param {number} step */
  #advance(step) {
    this.dispatchEvent(new CustomEvent("advance", { bubbles: true, detail: step }));
    return true;
  }

  #cancel() {
    if (!drafts.isSaving(drafts.get(this.address))) drafts.set(this.address, undefined);
    this.#load();
    return true;
  }

  #showTools() {
    const field = this.#fields.find(({ view }) => view.dom === document.activeElement);
    if (!field) return;
    /** @param {string} className @param {string} text @param {string} title @param {() => void} use */
    const tool = (className, text, title, use) =>
      Object.assign(element("button", className, text), {
        title,
        onclick: use,
        // The field must keep the focus.
        onmousedown: () => false,
      });
    toolbar()?.replaceChildren(
      tool("button small quiet", "Copy source", "Alt+C", () => field.copySource()),
      ...field.codes.map((code, index) => {
        const title = index < 9 ? `Insert (Alt+${index + 1})` : "Insert";
        return tool(chipClass(code), chipLabel(code), title, () => field.insert(code));
      }),
    );
  }
}

/** Under the grid, so that no row moves when another gets the focus. */
function toolbar() {
  return document.getElementById("editor-tools");
}

customElements.define("tl-editor", Editor);
