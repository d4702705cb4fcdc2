// A text as the editor holds it: characters, and codes as atoms that cannot be half deleted.
import { Schema } from "prosemirror-model";

/** As tabloc.model.runs spells one in JSON: role, type, data and, if it has one, a label.
 * @typedef {string[]} Code */
/** @typedef {string | Code} Run */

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
      // For the clipboard. On the page, chips.js draws it.
      toDOM: ({ attrs }) => ["span", attrs.code[2]],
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
