// One editable text: a whole translation, one of its plural forms, or one of its sentences.
import { deleteSelection } from "prosemirror-commands";
import { closeHistory, history, redo, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { Fragment, Slice } from "prosemirror-model";
import { EditorState, Plugin, Selection, TextSelection } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { chipElement, formatting, spellingsOf } from "./chips.js";
import { ALT } from "./key-names.js";
import { runShortcut } from "./keys.js";
import { schema, toNodes, toRuns } from "./schema.js";

/** @typedef {import("./schema.js").Run} Run */
/** @typedef {import("./schema.js").Code} Code */
/** Only a sentence has `confirmed`.
 * @typedef {{label: string, runs: Run[], source: Run[], optional: Code[],
 *   chips: import("./chips.js").Chips, confirmed?: boolean}} Form */

const NUMBERED_KEYS = 9;

export class Field {
  /**
   * @param {Form} form
   * @param {Run[]} runs
   * @param {Record<string, string>} attributes
   * @param {Record<string, () => boolean>} keys
   * @param {() => void} onChange
   */
  constructor(form, runs, attributes, keys, onChange) {
    this.form = form;
    const numbered = Array.from({ length: NUMBERED_KEYS }, (_, index) => [
      `${ALT}-${index + 1}`,
      () => this.insertCode(this.codes[index]),
    ]);
    this.plugins = [
      history(),
      keymap({
        ...keys,
        ...Object.fromEntries(numbered),
        "Ctrl-,": () => this.insertCode(this.#missing()[0]),
        [`${ALT}-c`]: () => this.copySource(),
        "Shift-Enter": () => this.insert("\n"),
        "Shift-Ctrl-Space": () => this.insert("\u00a0"),
        "Mod-a": () => this.#selectAll(),
        Backspace: deleteSelection,
        Delete: deleteSelection,
        "Mod-z": undo,
        "Mod-y": redo,
        "Shift-Mod-z": redo,
      }),
      // ProseMirror would cancel some of these keys before they reached the document.
      new Plugin({ props: { handleKeyDown: (_, event) => runShortcut(event) } }),
    ];
    /** @type {EditorView} */
    this.view = new EditorView(null, {
      state: this.#stateOf(runs),
      attributes: { ...attributes, class: "text", role: "textbox", "aria-multiline": "true" },
      dispatchTransaction: (transaction) => {
        this.view.updateState(this.view.state.apply(transaction));
        if (transaction.docChanged) onChange();
      },
      nodeViews: { chip: ({ attrs }) => ({ dom: chipElement(attrs.code, this.form.chips) }) },
      decorations: ({ doc }) => formatting(doc, this.form.chips),
      handleTextInput: (_, from, to, text) => this.#type(from, to, text),
      handlePaste: (_, event) => this.#paste(event.clipboardData?.getData("text/plain") ?? ""),
      handleDrop: () => true,
    });
  }

  get runs() {
    return toRuns(this.view.state.doc);
  }

  get runsBeforeCaret() {
    const { doc, selection } = this.view.state;
    return toRuns(doc.cut(0, selection.from));
  }

  /** Forgets the undo history, unless the text is the same. @param {Run[]} runs */
  set runs(runs) {
    const state = this.#stateOf(runs);
    if (!state.doc.eq(this.view.state.doc)) this.view.updateState(state);
  }

  forgetHistory() {
    const { doc, selection } = this.view.state;
    this.view.updateState(EditorState.create({ doc, selection, plugins: this.plugins }));
  }

  /** The codes that can be inserted, each once. */
  get codes() {
    const all = [...this.form.source, ...this.form.optional].filter((run) => Array.isArray(run));
    return [...new Map(all.map((code) => [String(code), code])).values()];
  }

  /** @param {"up" | "down"} direction */
  isOnLastLine(direction) {
    return this.view.state.selection.empty && this.view.endOfTextblock(direction);
  }

  /** @param {Run[]} runs */
  insert(...runs) {
    const slice = new Slice(Fragment.fromArray(toNodes(runs)), 0, 0);
    this.view.dispatch(this.view.state.tr.replaceSelection(slice).scrollIntoView());
    return true;
  }

  /** An opening tag and its partner go round the selection. @param {Code | undefined} code */
  insertCode(code) {
    if (!code) return true;
    const { selection, doc } = this.view.state;
    const close = selection.empty ? undefined : this.#partnerOf(code);
    if (!close) return this.insert(code);
    return this.insert(code, ...toRuns(doc.cut(selection.from, selection.to)), close);
  }

  copySource() {
    return this.replace(this.form.source);
  }

  /** @param {Run[]} runs */
  replace(runs) {
    const { tr, doc } = this.view.state;
    tr.replaceWith(0, doc.content.size, toNodes(runs)).setSelection(Selection.atEnd(tr.doc));
    this.view.dispatch(closeHistory(tr));
    return true;
  }

  /** @param {Run[]} runs */
  #stateOf(runs) {
    const doc = schema.node("doc", null, toNodes(runs));
    return EditorState.create({ doc, plugins: this.plugins, selection: Selection.atEnd(doc) });
  }

  /** @param {Code} open */
  #partnerOf(open) {
    if (open[0] !== "o") return undefined;
    const codes = [...this.form.source, ...this.form.optional].filter((run) => Array.isArray(run));
    let depth = 0;
    return codes.slice(codes.map(String).indexOf(String(open))).find(([role]) => {
      depth += Number(role === "o") - Number(role === "c");
      return depth === 0;
    });
  }

  /** As a range of text: with ProseMirror's own "all", the keys that delete or move do nothing. */
  #selectAll() {
    const { tr, doc } = this.view.state;
    this.view.dispatch(tr.setSelection(TextSelection.create(doc, 0, doc.content.size)));
    return true;
  }

  /** The source's codes that a text lacks. */
  #missing(runs = this.runs) {
    const present = runs.filter((run) => Array.isArray(run)).map(String);
    const codes = this.form.source.filter((run) => Array.isArray(run));
    return codes.filter((run) => {
      const place = present.indexOf(String(run));
      if (place >= 0) present.splice(place, 1);
      return place < 0;
    });
  }

  /** The bracket that ends the spelling of a missing code makes its chip. Saving finds the rest.
   * @param {number} from @param {number} to @param {string} text */
  #type(from, to, text) {
    if (!/[}>\]]$/.test(text) || this.view.composing) return false;
    const { doc, tr } = this.view.state;
    const typed = (doc.resolve(from).nodeBefore?.text ?? "") + text;
    const all = this.codes.flatMap(spellingsOf);
    for (const code of this.#missing()) {
      const spelling = spellingsOf(code).find((each) => each.length > 1 && typed.endsWith(each));
      if (!spelling || spelling.length < text.length) continue;
      // Someone who has typed "{{name}" is not yet done.
      const longer = all.filter((other) => other !== spelling && other.includes(spelling));
      if (longer.some((other) => typed.endsWith(other.split(spelling)[0] + spelling))) continue;
      const start = from - spelling.length + text.length;
      this.view.dispatch(tr.replaceWith(start, to, toNodes([code])));
      return true;
    }
    return false;
  }

  /** Plain text, in which the spelling of one of the source's codes becomes its chip.
   * @param {string} text */
  #paste(text) {
    /** @type {Run[]} */
    let runs = [text.replace(/\r\n?/g, "\n")];
    // Where two codes are spelled alike, saving tells which is which.
    const spelled = this.codes
      .flatMap((code) => [...new Set(spellingsOf(code))].map((spelling) => ({ code, spelling })))
      .filter((one, _, all) => all.every((o) => o === one || o.spelling !== one.spelling))
      .sort((a, b) => b.spelling.length - a.spelling.length);
    for (const { code, spelling } of spelled) {
      runs = runs.flatMap((run) =>
        Array.isArray(run)
          ? [run]
          : run.split(spelling).flatMap((piece, index) => (index ? [code, piece] : [piece])),
      );
    }
    return !text || this.insert(...runs.filter(Boolean));
  }
}
