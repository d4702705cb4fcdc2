// The scripts of features, a line for each.
import "./grid/editor.js";
import "./grid/grid.js";
import "./page/downloads.js";
import "./page/file-intake.js";
import "./page/saved.js";
