// The scripts of features, a line for each.
import "./device/calls.js";
import "./device/folder.js";
import "./folder/calls.js";
import "./grid/editor.js";
import "./grid/grid.js";
import "./grid/keys.js";
import "./page/downloads.js";
import "./page/file-intake.js";
import "./page/leaving.js";
import "./page/persistence.js";
import "./page/saved.js";
import "./page/upload.js";
import "./pairs.js";
import "./preview.js";
