// <tl-pairs>: the keys of the alignment screen. Python holds the lines, and which one is chosen.
import { act } from "./page/actions.js";
import { closest } from "./page/dom.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 };

class Pairs extends HTMLElement {
  static observedAttributes = ["aria-activedescendant"];

  constructor() {
    super();
    this.addEventListener("click", (event) => {
      const line = closest(event.target, "[data-line]")?.dataset.line;
      if (line) act("aligning.move", { line: Number(line) });
    });
    this.addEventListener("keydown", (event) => this.#press(event));
  }

  connectedCallback() {
    this.focus();
  }

  attributeChangedCallback() {
    // The lines are morphed after this element's attributes.
    queueMicrotask(() =>
      this.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" }),
    );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const letter = event.key.length === 1 ? event.key.toUpperCase() : "";
    if (event.altKey || ((event.ctrlKey || event.metaKey) && letter !== "Z")) return;
    const key = letter || (event.shiftKey ? `Shift+${event.key}` : event.key);
    const tool = [...document.querySelectorAll("#pair-tools button")].find(
      (button) => button.getAttribute("aria-keyshortcuts") === key,
    );
    if (key in STEPS) act("aligning.move", { by: STEPS[key] });
    else if (tool instanceof HTMLElement)
      act(tool.dataset.action ?? "", JSON.parse(tool.dataset.args ?? "{}"));
    else return;
    event.preventDefault();
  }
}

customElements.define("tl-pairs", Pairs);
