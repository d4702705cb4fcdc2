// Draws a field's codes, and the formatting that pairs of them give, as tabloc.ui.components.runs
// draws any other text.
import { Decoration, DecorationSet } from "prosemirror-view";
import { element } from "../page/dom.js";

/** @typedef {import("./schema.js").Code} Code */
/** Its label, the style that it gives, and whether it is only a mark.
 * @typedef {[string, string, boolean]} Chip */
/** By a code's role and spelling. @typedef {Record<string, Chip>} Chips */

/** @type {Record<string, string>} */
const ROLES = { p: "placeholder", o: "open", c: "close" };

/** @param {Code} code */
export const chipClass = (code) => `chip ${ROLES[code[0]]}`;

/** A code from elsewhere shows its spelling until the text is saved.
 * @param {Code} code @param {Chips} chips @returns {Chip} */
export function chipOf([role, , data, label = ""], chips) {
  return chips[role + data + label] ?? [label || data, "", false];
}

/** @param {Code} code @param {Chips} chips */
export function chipElement(code, chips) {
  const [label, style, isMark] = chipOf(code, chips);
  const chip = element("span", chipClass(code), isMark ? "" : label);
  if (isMark) chip.classList.add("mark");
  else if (style && code[0] === "p") chip.classList.add(`as-${style}`);
  const spoken = isMark ? { role: "img", ariaLabel: label } : {};
  return Object.assign(chip, { title: code[2], spellcheck: false, ...spoken });
}

/** A tag that has no partner yet formats the rest, which shows that it needs one.
 * @param {import("prosemirror-model").Node} doc @param {Chips} chips */
export function formatting(doc, chips) {
  /** @type {Decoration[]} */
  const decorations = [];
  /** @type {Chip[]} */
  const opened = [];
  doc.forEach((node, from) => {
    const [to, code] = [from + node.nodeSize, node.attrs.code];
    if (!code) {
      const styles = opened
        .flatMap(([, style]) => (style ? style.split(" ").map((name) => `as-${name}`) : []))
        .join(" ");
      if (styles) decorations.push(Decoration.inline(from, to, { class: styles }));
    } else if (code[0] === "o") {
      opened.push(chipOf(code, chips));
    } else if (code[0] === "c" && opened.pop()?.[2]) {
      decorations.push(Decoration.node(from, to, { class: "mark" }));
    }
  });
  return DecorationSet.create(doc, decorations);
}

/** What a person may type for it: its spelling, and a label such as "{file}" that is no word.
 * tabloc.project.editing.typed has the same rule. @param {Code} code */
export function spellingsOf([, , data, label = ""]) {
  return [data, /^[^\p{L}\p{N}_\s]./u.test(label) ? label : ""].filter((text) => text.trim());
}
