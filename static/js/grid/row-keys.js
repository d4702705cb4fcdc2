// Moving through the grid by keyboard, outside its fields.
import { closest } from "../page/dom.js";

const PAGE = 10;

/** While a row itself has the focus.
 * @param {import("./grid.js").Grid} grid @param {KeyboardEvent} event */
export function moveAmongRows(grid, event) {
  const row = closest(event.target, ".row");
  if (!row || row !== event.target || event.ctrlKey || event.metaKey) return;
  const [index, last] = [Number(row.dataset.index), grid.count - 1];
  const wanted = {
    ArrowDown: index + 1,
    ArrowUp: index - 1,
    PageDown: index + PAGE,
    PageUp: index - PAGE,
    Home: 0,
    End: last,
    Enter: index,
  }[event.key];
  if (wanted === undefined) return;
  event.preventDefault();
  grid.focusRow(Math.max(0, Math.min(wanted, last)), event.key === "Enter" ? 0 : null);
}

/** Tab visits one row. Through all of them, it would never reach what lies beyond the grid.
 * @param {KeyboardEvent} event */
export function tabPastOtherRows(event) {
  const grid = event.key === "Tab" && document.querySelector("tl-grid");
  if (!grid) return;
  const rows = /** @type {HTMLElement[]} */ ([...grid.querySelectorAll(".row")]);
  const visited =
    grid.querySelector(".selected") ?? rows.find((row) => row.offsetTop >= grid.scrollTop);
  for (const row of rows) row.inert = row !== visited;
  const release = () => {
    for (const row of rows) row.inert = false;
  };
  document.addEventListener("focusin", release, { once: true });
  setTimeout(release);
}
