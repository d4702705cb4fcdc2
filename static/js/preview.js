// <tl-preview>: a document that Python has made inert, in a frame that may run and load nothing.
// The frame shares this page's origin only so that this script can fill and scroll it.
import { act } from "./page/actions.js";
import { engine } from "./page/engine.js";
import { showError } from "./page/toasts.js";
import { BASE_STYLES } from "./preview-styles.js";

const EMPTY_PAGE = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><title>Preview</title>`;
const SHORTEST_REST_MS = 150;
const REST_FOR_WORK = 3;

/** @typedef {{html: string, css: string, body_class: string, lang: string, dir?: string}} Page */

class Preview extends HTMLElement {
  static observedAttributes = ["file", "locale", "revision", "row"];
  #frame = document.createElement("iframe");
  /** @type {{page: Document, styles: CSSStyleSheet} | undefined} */
  #inside;
  #isFetching = false;
  #isOutdated = false;

  constructor() {
    super();
    this.#frame.sandbox.add("allow-same-origin");
    // What it shows is also in the grid, so Tab passes it by.
    Object.assign(this.#frame, { title: "Preview", srcdoc: EMPTY_PAGE, tabIndex: -1 });
    this.#frame.addEventListener("load", () => this.#prepare());
    new ResizeObserver(() => this.#follow()).observe(this.#frame);
  }

  connectedCallback() {
    this.replaceChildren(this.#frame);
  }

  disconnectedCallback() {
    this.#inside = undefined;
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (name === "row") this.#follow();
    else this.#refresh();
  }

  /** The policy forbids style elements, but not sheets that a script constructs. */
  #prepare() {
    const view = /** @type {typeof globalThis | null} */ (this.#frame.contentWindow);
    if (!view) return;
    const [base, styles] = [new view.CSSStyleSheet(), new view.CSSStyleSheet()];
    base.replaceSync(BASE_STYLES);
    view.document.adoptedStyleSheets = [base, styles];
    view.document.addEventListener("click", (event) => this.#open(event));
    this.#inside = { page: view.document, styles };
    this.#refresh();
  }

  /** One request at a time, with rests that leave most of the worker's time to a run. */
  async #refresh() {
    this.#isOutdated = true;
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      while (this.#isOutdated && this.#inside) {
        this.#isOutdated = false;
        const started = performance.now();
        const [project, file, locale] = ["project", "file", "locale"].map(this.getAttribute, this);
        this.#show(await engine.call("preview.page", { project, file, locale }));
        const rest = Math.max(SHORTEST_REST_MS, REST_FOR_WORK * (performance.now() - started));
        await new Promise((resolve) => setTimeout(resolve, Math.min(rest, 3000)));
      }
    } catch (error) {
      showError(error);
    } finally {
      this.#isFetching = false;
    }
  }

  /** @param {Page | null} shown */
  #show(shown) {
    if (!shown || !this.#inside) return;
    const { page, styles } = this.#inside;
    page.body.innerHTML = shown.html;
    page.body.className = shown.body_class;
    Object.assign(page.documentElement, { lang: shown.lang, dir: shown.dir ?? "ltr" });
    styles.replaceSync(shown.css);
    const styled = page.body.querySelectorAll("[data-style]");
    for (const element of /** @type {NodeListOf<HTMLElement>} */ (styled)) {
      element.style.cssText = element.dataset.style ?? "";
    }
    // A page's own colours assume a white canvas.
    page.documentElement.toggleAttribute("data-own-styles", Boolean(shown.css));
    this.#follow();
  }

  #follow() {
    const page = this.#inside?.page;
    if (!page) return;
    const row = Number(this.getAttribute("row"));
    for (const old of page.querySelectorAll("[data-selected]")) {
      old.removeAttribute("data-selected");
    }
    const pieces = page.querySelectorAll(`[data-row="${row}"], [data-holds~="${row}"]`);
    for (const piece of pieces) piece.setAttribute("data-selected", "");
    const box = pieces[0]?.getBoundingClientRect();
    const height = this.#frame.clientHeight;
    // Not scrollIntoView, which would scroll the app around the frame too.
    if (box && (box.top < 0 || box.bottom > height * 0.85)) {
      page.defaultView?.scrollBy(0, box.top - height / 3);
    }
  }

  /** A click on a text goes to its row. @param {Event} event */
  #open(event) {
    const piece = /** @type {Element} */ (event.target).closest("[data-row]");
    if (!piece?.ownerDocument.getSelection()?.isCollapsed) return;
    act("preview.go_to", { row: Number(piece.getAttribute("data-row")) });
  }
}

customElements.define("tl-preview", Preview);
