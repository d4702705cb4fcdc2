// A text as the editor holds it: characters, and codes as atoms that cannot be half deleted.
import { Schema } from "prosemirror-model";

/** As tabloc.model.runs spells one in JSON: role, type, data and, if it has one, a label.
 * @typedef {string[]} Code */
/** @typedef {string | Code} Run */

/** @type {Record<string, string>} */
const ROLES = { p: "placeholder", o: "open", c: "close" };
const LONGEST_LABEL = 28;

/** @param {Code} code */
export const chipClass = (code) => `chip ${ROLES[code[0]]}`;

/** As tabloc.ui.components.runs labels the source's. @param {Code} code */
export function chipLabel([role, , data, name]) {
  const text = name || data;
  const label = [...(role === "c" && /^\p{L}/u.test(text) ? `/${text}` : text)];
  return label.length <= LONGEST_LABEL
    ? label.join("")
    : `${label.slice(0, LONGEST_LABEL - 1).join("")}…`;
}

export const schema = new Schema({
  nodes: {
    doc: { content: "inline*", whitespace: "pre" },
    text: { group: "inline" },
    chip: {
      group: "inline",
      inline: true,
      atom: true,
      selectable: false,
      attrs: { code: {} },
      leafText: ({ attrs }) => attrs.code[2],
      toDOM: ({ attrs: { code } }) => [
        "span",
        { class: chipClass(code), title: code[2], spellcheck: "false" },
        chipLabel(code),
      ],
    },
  },
});

/** @param {Run[]} runs */
export function toNodes(runs) {
  return runs.map((run) =>
    typeof run === "string" ? schema.text(run) : schema.node("chip", { code: run }),
  );
}

/** @param {import("prosemirror-model").Node} doc @returns {Run[]} */
export function toRuns(doc) {
  return doc.children.map((node) => node.text ?? node.attrs.code);
}
