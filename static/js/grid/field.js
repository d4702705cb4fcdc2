// One editable text: a whole translation, one of its plural forms, or one of its sentences.
import { selectAll } from "prosemirror-commands";
import { closeHistory, history, redo, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { Fragment, Slice } from "prosemirror-model";
import { EditorState, Plugin, Selection } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { ALT } from "./key-names.js";
import { runShortcut } from "./keys.js";
import { schema, toNodes, toRuns } from "./schema.js";

/** @typedef {import("./schema.js").Run} Run */
/** @typedef {import("./schema.js").Code} Code */
/** Only a sentence has `confirmed`.
 * @typedef {{label: string, runs: Run[], source: Run[], optional: Code[], confirmed?: boolean}} Form */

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
        "Ctrl-,": () => this.insertCode(this.#nextMissing()),
        [`${ALT}-c`]: () => this.copySource(),
        "Shift-Enter": () => this.insert("\n"),
        "Shift-Ctrl-Space": () => this.insert("\u00a0"),
        "Mod-a": selectAll,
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
      handlePaste: (_, event) => this.#paste(event.clipboardData?.getData("text/plain") ?? ""),
      handleDrop: () => true,
    });
  }

  get runs() {
    return toRuns(this.view.state.doc);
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

  #nextMissing() {
    const present = this.runs.filter((run) => Array.isArray(run)).map(String);
    const codes = this.form.source.filter((run) => Array.isArray(run));
    return codes.find((run) => {
      const place = present.indexOf(String(run));
      if (place >= 0) present.splice(place, 1);
      return place < 0;
    });
  }

  /** Plain text, in which the spelling of one of the source's codes becomes its chip.
   * @param {string} text */
  #paste(text) {
    /** @type {Run[]} */
    let runs = [text.replace(/\r\n?/g, "\n")];
    // Where an opening and a closing code are spelled alike, saving tells which is which.
    const codes = this.codes.filter(
      (code, _, all) => code[2] && all.every((other) => other === code || other[2] !== code[2]),
    );
    for (const code of codes.sort((a, b) => b[2].length - a[2].length)) {
      runs = runs.flatMap((run) =>
        Array.isArray(run)
          ? [run]
          : run.split(code[2]).flatMap((piece, index) => (index ? [code, piece] : [piece])),
      );
    }
    return !text || this.insert(...runs.filter(Boolean));
  }
}
