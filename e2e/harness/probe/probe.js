import { Engine } from "../../../static/js/bridge.js";
import { applyUpdate, installOffline, offline } from "../../../static/js/offline.js";

const engine = new Engine("probe.py");
engine.failed.then((error) => document.body.append(error.message));
offline.addEventListener("update", () => document.body.append("An update is waiting"));
Object.assign(window, { engine, applyUpdate, installOffline });
