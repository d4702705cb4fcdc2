// The buttons for the field that has the focus. They stand under the grid, so that no row moves
// when another gets the focus.
import { element } from "../page/dom.js";
import { chipClass, chipOf } from "./chips.js";

/** Its label, its keys, and what it does. @typedef {[string, string, () => void]} Command */

/** @param {string} className @param {string} text @param {string} title @param {() => void} use */
function tool(className, text, title, use) {
  return Object.assign(element("button", className, text), {
    title,
    tabIndex: -1,
    onclick: use,
    // The field must keep the focus.
    onmousedown: () => false,
  });
}

/** @param {import("./field.js").Field} field @param {number} limit */
function lengthOf(field, limit) {
  const { length } = [...field.runs.filter((run) => typeof run === "string").join("")];
  return element("span", length > limit ? "length danger" : "length", `${length} / ${limit}`);
}

/** @param {import("./field.js").Field} field @param {number} limit The most characters, or 0.
 * @param {Command[]} commands */
export function showTools(field, limit, commands) {
  document.getElementById("editor-tools")?.replaceChildren(
    tool("button small quiet", "Copy source", "Alt+C", () => field.copySource()),
    ...commands.map((command) => tool("button small quiet", ...command)),
    ...field.codes.map((code, index) => {
      const title = index < 9 ? `Insert (Alt+${index + 1})` : "Insert";
      const [label] = chipOf(code, field.form.chips);
      const button = tool(chipClass(code), label, title, () => field.insertCode(code));
      if (index < 9) button.dataset.number = String(index + 1);
      return button;
    }),
    ...(limit ? [lengthOf(field, limit)] : []),
  );
}

export function hideTools() {
  document.getElementById("editor-tools")?.replaceChildren();
}
