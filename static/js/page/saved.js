// Says "Saved" only when Python has flushed, no call is under way, and no edit is pending.
import { drafts } from "../grid/drafts.js";
import { activity } from "./engine.js";

class Saved extends HTMLElement {
  static observedAttributes = ["state"];

  #show = () => {
    const state = this.getAttribute("state");
    const [tone, text] =
      state === "failed"
        ? ["failed", "Not saved"]
        : activity.calls || state === "working"
          ? ["pending", "Saving…"]
          : drafts.pendingIn(this.getAttribute("project") ?? "").length
            ? ["pending", "Editing…"]
            : ["saved", "Saved"];
    if (this.textContent === text) return;
    this.replaceChildren(Object.assign(document.createElement("span"), { className: tone }), text);
  };

  connectedCallback() {
    activity.addEventListener("change", this.#show);
    drafts.addEventListener("change", this.#show);
    this.#show();
  }

  disconnectedCallback() {
    activity.removeEventListener("change", this.#show);
    drafts.removeEventListener("change", this.#show);
  }

  attributeChangedCallback() {
    this.#show();
  }
}

customElements.define("tl-saved", Saved);
