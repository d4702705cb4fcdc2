// Morphs the HTML that Python pushes into the page.
import { Idiomorph } from "idiomorph";
import { engine } from "./engine.js";

/** @type {Map<string, string>} */
const latest = new Map();
/** @type {WeakMap<Element, string>} */
const applied = new WeakMap();

/**
 * An element with `data-keep` or `data-region` gets new attributes, but keeps its contents.
 * @param {Element} target @param {string} html @param {"innerHTML" | "outerHTML"} morphStyle
 */
export function morph(target, html, morphStyle = "innerHTML") {
  Idiomorph.morph(target, html, {
    morphStyle,
    callbacks: {
      // A button is busy until its action ends, whatever Python draws meanwhile.
      beforeAttributeUpdated: (name, old) => !(name === "aria-busy" && old.matches("button, form")),
      beforeNodeMorphed(old, fresh) {
        if (!(old instanceof HTMLElement && fresh instanceof HTMLElement)) return true;
        const isTypedIn = old === document.activeElement && old.matches("[data-input]");
        const keeps = old.matches("[data-keep], [data-region]") || isTypedIn;
        if (!keeps) return true;
        for (const name of old.getAttributeNames()) {
          if (!fresh.hasAttribute(name)) old.removeAttribute(name);
        }
        for (const { name, value } of fresh.attributes) {
          if (name !== "value" && old.getAttribute(name) !== value) old.setAttribute(name, value);
        }
        return false;
      },
    },
  });
}

/** @param {Element} parent */
function fill(parent) {
  for (const slot of parent.querySelectorAll("[data-region]")) {
    const html = latest.get(slot.getAttribute("data-region") ?? "");
    if (slot.isConnected && html !== undefined && applied.get(slot) !== html) {
      applied.set(slot, html);
      morph(slot, html);
      fill(slot);
    }
  }
}

/** Put a control back as Python last drew it, in case its change was refused.
 * @param {Element} control */
export function restore(control) {
  const slot = control.closest("[data-region]");
  if (slot) applied.delete(slot);
  fill(document.body);
}

engine.on("regions", (changed) => {
  for (const [name, html] of Object.entries(changed)) latest.set(name, html);
  fill(document.body);
  const project = document.querySelector(".project-name")?.textContent;
  document.title = project ? `${project} · Tabloc` : "Tabloc";
});

engine.on("patch", (html) => {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const target = document.getElementById(template.content.firstElementChild?.id ?? "");
  if (target) morph(target, html, "outerHTML");
});
