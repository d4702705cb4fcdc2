import { Engine } from "./bridge.js";
import { installOffline } from "./offline.js";

const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const engine = new Engine();
engine.failed.then((error) => {
  status.textContent = error.message;
});

await engine.ready;
installOffline();
const projects = await engine.call("projects");
status.textContent = `Projects on this device: ${projects.length}`;
