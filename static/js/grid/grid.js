// <tl-grid>: a virtual list of the rows that Python renders. It holds those in view, a few more,
// and the one that has the focus.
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

/** @typedef {import("./editor.js").Editor} Editor */
/** @typedef {{id: number, index: number, version: string, html: string | null}} RowNews */

const USUAL_HEIGHT = 48;
const SPARE_ROWS = 10;

class Grid extends HTMLElement {
  static observedAttributes = ["view", "revision"];
  #canvas = element("div", "grid-canvas");
  /** By row id. @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #view = "";
  #locale = "";
  #range = "";
  #isFetching = false;
  #isOutdated = false;
  /** The index of a row that is to get the focus once it has come. @type {number | undefined} */
  #wanted;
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
    onChange: () => this.#place(),
  });

  constructor() {
    super();
    this.addEventListener("advance", (event) => {
      const from = Number(closest(event.target, ".row")?.dataset.index);
      this.focusRow(from + /** @type {CustomEvent} */ (event).detail);
    });
    this.addEventListener("focusin", (event) => this.#select(closest(event.target, ".row")));
    this.addEventListener("click", (event) => {
      const isPlain = !closest(event.target, "button, .text") && getSelection()?.isCollapsed;
      const row = closest(event.target, ".row");
      this.#select(row);
      if (isPlain) editorOf(row)?.focus();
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

  /** @param {number} index */
  focusRow(index) {
    if (index < 0 || index >= this.#list.options.count) return;
    const row = [...this.#rows.values()].find((row) => indexOf(row) === index);
    this.#wanted = row ? undefined : index;
    if (!row) return this.#list.scrollToIndex(index);
    editorOf(row)?.focus();
    row.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement | null} row */
  #select(row) {
    if (!row || row.classList.contains("selected")) return;
    this.querySelector(".selected")?.classList.remove("selected");
    row.classList.add("selected");
    engine.call("grid.select", { row: row.dataset.row }).catch(showError);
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
    const pinned = closest(document.activeElement, ".row")?.dataset.row;
    const have = Object.fromEntries([...this.#rows].map(([id, row]) => [id, row.dataset.version]));
    const project = this.getAttribute("project");
    const news = await engine.call("grid.window", { project, start, end, pinned, have });
    if (!news || !this.isConnected) return;
    this.#list.setOptions({ ...this.#list.options, count: news.count });
    this.parentElement?.setAttribute("aria-rowcount", news.count + 1);
    if (news.view !== this.#view) this.#restart(news.view);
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
    for (const row of [null, ...this.#rows.values()]) this.#list.measureElement(row);
    this.#place();
    if (this.#wanted !== undefined) this.focusRow(this.#wanted);
  }

  /** @param {string} view */
  #restart(view) {
    this.#view = view;
    this.#empty();
    this.scrollTop = 0;
    this.#list.measure();
  }

  #empty() {
    this.#rows.clear();
    this.#canvas.replaceChildren();
  }

  /** @param {RowNews} news */
  #apply({ id, index, version, html }) {
    let row = this.#rows.get(id);
    if (html === null) {
      if (!row) this.#isOutdated = true;
    } else if (!row) {
      row = Object.assign(element("div", "row"), { role: "row", innerHTML: html });
      Object.assign(row.dataset, { row: id, version });
      this.#rows.set(id, row);
    } else if (editorOf(row)?.isEdited) {
      row.dataset.outdated = "";
    } else {
      morph(row, html);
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
