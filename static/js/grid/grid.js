// <tl-grid>: a virtual list of the rows that Python renders. It holds those in view, a few more,
// and the selected one.
import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import { closest, element } from "../page/dom.js";
import { activity, engine } from "../page/engine.js";
import { morph } from "../page/regions.js";
import { showError } from "../page/toasts.js";
import { drafts } from "./drafts.js";
import { moveAmongRows, tabPastOtherRows } from "./row-keys.js";

/** @typedef {import("./editor.js").Editor} Editor */
/** @typedef {{id: number, index: number, version: string, html: string | null}} RowNews */

const USUAL_HEIGHT = 40;
const SPARE_ROWS = 10;

export class Grid extends HTMLElement {
  static observedAttributes = ["view", "revision"];
  #canvas = element("div", "grid-canvas");
  /** By row id. @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #view = "";
  #locale = "";
  #range = "";
  #isFetching = false;
  #isOutdated = false;
  /** Placing the rows after each one is measured would lay the page out as many times. */
  #isMeasuring = false;
  /** A row that is to get the focus once it has come: its index, and which of its fields.
   * @type {[number, number | null, number?] | undefined} */
  #wanted;
  /** The row and the sentence that have the caret. */
  #caret = "";
  /** Settles once the side panel is about them. */
  selecting = Promise.resolve();
  /** @type {(() => void) | undefined} */
  #unmount;
  /** @type {Virtualizer<HTMLElement, HTMLElement>} */
  #list = new Virtualizer({
    count: 0,
    overscan: SPARE_ROWS,
    estimateSize: () => USUAL_HEIGHT,
    getScrollElement: () => /** @type {HTMLElement} */ (this),
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
    onChange: () => this.#isMeasuring || this.#place(),
  });

  constructor() {
    super();
    this.addEventListener("advance", (event) => {
      const { step, field } = /** @type {CustomEvent} */ (event).detail;
      this.focusRow(Number(closest(event.target, ".row")?.dataset.index) + step, field, step);
    });
    this.addEventListener("leave", (event) => closest(event.target, ".row")?.focus());
    this.addEventListener("keydown", (event) => moveAmongRows(this, event));
    this.addEventListener("focusin", (event) => this.#select(closest(event.target, ".row")));
    this.addEventListener("click", (event) => {
      const isPlain =
        !closest(event.target, "button, [contenteditable]") && getSelection()?.isCollapsed;
      const row = closest(event.target, ".row");
      this.#select(row);
      const sentence = closest(event.target, ".sentence");
      const siblings = [...(sentence?.parentElement?.children ?? [])];
      if (isPlain) editorOf(row)?.focusField(sentence ? siblings.indexOf(sentence) : 0);
    });
  }

  connectedCallback() {
    this.replaceChildren(this.#canvas);
    this.#unmount = this.#list._didMount();
    this.#list._willUpdate();
    drafts.addEventListener("saved", this.#refresh);
    drafts.addEventListener("change", this.#refreshSkipped);
    activity.addEventListener("success", this.#saveLeftovers);
    this.#saveLeftovers();
    this.#refresh();
  }

  disconnectedCallback() {
    this.#unmount?.();
    this.#unmount = undefined;
    activity.removeEventListener("success", this.#saveLeftovers);
    drafts.removeEventListener("saved", this.#refresh);
    drafts.removeEventListener("change", this.#refreshSkipped);
  }

  attributeChangedCallback() {
    if (this.#unmount) this.#refresh();
  }

  get count() {
    return this.#list.options.count;
  }

  /** @param {number} index @param {number | null} field With null, the row itself.
   * @param {number} step The way to go on from a row that has no editor, such as a locked one. */
  focusRow(index, field = 0, step = 0) {
    this.#wanted = [index, field, step];
    if (this.#isFetching && this.getAttribute("view") !== this.#view) return;
    const row = [...this.#rows.values()].find((row) => indexOf(row) === index);
    const exists = index >= 0 && index < this.count;
    if (exists && !row) return this.#list.scrollToIndex(index, { align: "center" });
    this.#wanted = undefined;
    const editor = editorOf(row ?? null);
    if (row && !editor && step) return void this.focusRow(index + step, field, step);
    if (row && row.offsetHeight < this.clientHeight) row.scrollIntoView({ block: "nearest" });
    if (editor && field !== null) editor.focusField(field);
    else row?.focus();
  }

  /** For a row that Python has just selected, which may be in another list.
   * @param {number} index @param {number} field */
  reveal(index, field) {
    this.#wanted = [index, field];
    this.#caret = "";
    this.#refresh();
  }

  /** One call at a time, so that a key that is held down builds up no queue.
   * @param {HTMLElement | null} row */
  #select(row) {
    if (!row) return;
    this.#mark(row);
    const caret = { row: row.dataset.row, sentence: editorOf(row)?.current };
    const name = JSON.stringify(caret);
    if (name === this.#caret) return;
    this.#caret = name;
    this.selecting = this.selecting
      .then(() => name === this.#caret && engine.call("grid.select", caret))
      .then(() => {}, showError);
  }

  /** @param {HTMLElement | undefined} row */
  #mark(row) {
    for (const other of this.#rows.values()) other.classList.toggle("selected", other === row);
  }

  /** Edits whose saving was refused, or that a reload interrupted. */
  #saveLeftovers = () => {
    const open = editorOf(closest(document.activeElement, ".row"));
    for (const draft of drafts.pendingIn(this.getAttribute("project") ?? "")) {
      if (!open || draft !== drafts.get(open.address)) drafts.save(draft);
    }
  };

  #refreshSkipped = () => {
    const row = /** @type {HTMLElement | null} */ (this.querySelector("[data-outdated]"));
    if (row && !editorOf(row)?.isEdited) this.#refresh();
  };

  /** One request at a time, so that fast scrolling builds up no queue. */
  #refresh = async () => {
    this.#isOutdated = true;
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      while (this.#isOutdated && this.isConnected) {
        this.#isOutdated = false;
        await this.#fetch();
      }
    } catch (error) {
      showError(error);
    } finally {
      this.#isFetching = false;
    }
  };

  #visibleRange() {
    const items = this.#list.getVirtualItems();
    return [items[0]?.index ?? 0, (items.at(-1)?.index ?? 2 * SPARE_ROWS) + 1];
  }

  async #fetch() {
    const [start, end] = this.#visibleRange();
    this.#range = String([start, end]);
    const pinned = this.querySelector(".selected")?.getAttribute("data-row");
    const have = Object.fromEntries([...this.#rows].map(([id, row]) => [id, row.dataset.version]));
    const project = this.getAttribute("project");
    const news = await engine.call("grid.window", { project, start, end, pinned, have });
    if (!news || !this.isConnected) return;
    this.#list.setOptions({ ...this.#list.options, count: news.count });
    this.parentElement?.setAttribute("aria-rowcount", news.count + 1);
    const hadFocus = this.contains(document.activeElement);
    const isNewList = news.view !== this.#view;
    if (isNewList) this.#restart(news.view);
    if (news.locale !== this.#locale) this.#empty();
    this.#locale = news.locale;

    const current = new Set(news.rows.map((/** @type {RowNews} */ { id }) => id));
    for (const [id, row] of this.#rows) {
      const gotFocusSince = row.contains(document.activeElement) && row.dataset.row !== pinned;
      if (current.has(id) || gotFocusSince) continue;
      this.#rows.delete(id);
      row.remove();
    }
    for (const row of news.rows) this.#apply(row);
    this.#insertInOrder();
    // Called with null, it lets go of the elements that have left the page.
    this.#isMeasuring = true;
    for (const row of [null, ...this.#rows.values()]) this.#list.measureElement(row);
    this.#isMeasuring = false;
    this.#place();
    if (!this.querySelector(".selected")) {
      const selected = this.#rows.get(news.selected);
      this.#mark(selected);
      if (selected && isNewList) this.#list.scrollToIndex(indexOf(selected), { align: "center" });
      if (hadFocus) this.#wanted ??= [selected ? indexOf(selected) : 0, 0];
    }
    if (this.#wanted) this.focusRow(...this.#wanted);
  }

  /** @param {string} view */
  #restart(view) {
    this.#view = view;
    this.#empty();
    this.scrollTop = 0;
    this.#list.measure();
  }

  #empty() {
    this.#caret = "";
    this.#rows.clear();
    this.#canvas.replaceChildren();
  }

  /** @param {RowNews} news */
  #apply({ id, index, version, html }) {
    let row = this.#rows.get(id);
    if (html === null) {
      if (!row) this.#isOutdated = true;
    } else if (!row) {
      row = Object.assign(element("div", "row"), { role: "row", tabIndex: -1, innerHTML: html });
      Object.assign(row.dataset, { row: id, version });
      this.#rows.set(id, row);
    } else if (editorOf(row)?.isEdited) {
      row.dataset.outdated = "";
    } else {
      morph(row, html);
      editorOf(row)?.markSource();
      row.dataset.version = version;
      delete row.dataset.outdated;
    }
    if (!row) return;
    row.dataset.index = String(index);
    row.ariaRowIndex = String(index + 2);
  }

  /** Tab and screen readers follow the DOM's order. Rows that are there already do not move. */
  #insertInOrder() {
    /** @type {HTMLElement | null} */
    let next = null;
    for (const row of [...this.#rows.values()].sort((a, b) => indexOf(b) - indexOf(a))) {
      if (!row.parentNode) this.#canvas.insertBefore(row, next);
      next = row;
    }
  }

  #place() {
    this.#canvas.style.height = `${this.#list.getTotalSize()}px`;
    for (const row of this.#rows.values()) {
      row.style.top = `${this.#list.measurementsCache[indexOf(row)]?.start ?? 0}px`;
    }
    if (String(this.#visibleRange()) !== this.#range) this.#refresh();
  }
}

/** @param {HTMLElement} row */
function indexOf(row) {
  return Number(row.dataset.index);
}

/** @param {HTMLElement | null} row @returns {Editor | null | undefined} */
function editorOf(row) {
  return row?.querySelector("tl-editor");
}

customElements.define("tl-grid", Grid);
document.addEventListener("keydown", tabPastOtherRows);
engine.on("reveal", ({ index, field }) => {
  /** @type {Grid | null} */ (document.querySelector("tl-grid"))?.reveal(index, field);
});
