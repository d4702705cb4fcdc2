// Ctrl+B and Ctrl+I: a person's own bold and italics, in the codes that the row's file can hold.
import { TextSelection } from "prosemirror-state";
import { engine } from "../page/engine.js";
import { showError } from "../page/toasts.js";
import { toNodes } from "./schema.js";

/** @typedef {import("./schema.js").Code} Code */
/** @typedef {import("./field.js").Field} Field */

/** @param {import("./editor.js").Editor} editor @param {() => Field} field */
export function emphasisKeys(editor, field) {
  /** @param {string} kind */
  const key = (kind) => () => {
    engine
      .call("formatting.emphasis", { ...editor.address, kind })
      .then((pair) => toggle(field(), /** @type {Code[]} */ (pair)), showError);
    return true;
  };
  return { "Mod-b": key("bold"), "Mod-i": key("italic") };
}

/** Within such a pair it takes the pair away, and at the pair's end it steps out.
 * @param {Field} field @param {Code[]} pair */
function toggle(field, [open, close]) {
  const { view } = field;
  if (view.isDestroyed) return;
  const { doc, selection, tr } = view.state;
  const { from, to } = selection;
  const round = pairsOf(doc, open, close).find(
    ([start, end]) => (start < from && to <= end) || (start === from && end + 1 === to),
  );
  if (!round) {
    tr.insert(to, toNodes([close])).insert(from, toNodes([open]));
    tr.setSelection(TextSelection.create(tr.doc, from + 1, to + 1));
  } else if (selection.empty && to === round[1] && round[0] + 1 < to) {
    tr.setSelection(TextSelection.create(doc, to + 1));
  } else {
    tr.delete(round[1], round[1] + 1).delete(round[0], round[0] + 1);
  }
  view.dispatch(tr);
}

/** The positions of each such opening code and its partner.
 * @param {import("prosemirror-model").Node} doc @param {Code} open @param {Code} close */
function pairsOf(doc, open, close) {
  /** @type {number[]} */
  const opened = [];
  /** @type {number[][]} */
  const pairs = [];
  doc.forEach(({ attrs: { code } }, at) => {
    if (code?.[0] === "o" && code[2] === open[2]) opened.push(at);
    if (code?.[0] === "c" && code[2] === close[2] && opened.length) {
      pairs.push([Number(opened.pop()), at]);
    }
  });
  return pairs;
}
