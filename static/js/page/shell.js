// What the page says without Python: offline, an update, and the engine's end.
import { applyUpdate, installOffline, offline } from "../offline.js";
import { byId } from "./dom.js";
import { engine } from "./engine.js";

export function watchShell() {
  const showConnection = () => {
    byId("offline").hidden = navigator.onLine;
  };
  showConnection();
  addEventListener("online", showConnection);
  addEventListener("offline", showConnection);

  offline.addEventListener("update", () => {
    byId("update").hidden = false;
  });
  byId("update").querySelector("button")?.addEventListener("click", applyUpdate);
  engine.ready.then(installOffline);

  const stopped = /** @type {HTMLDialogElement} */ (byId("stopped"));
  stopped.querySelector("button")?.addEventListener("click", applyUpdate);
  engine.failed.then((error) => {
    byId("stopped-title").textContent = error.message;
    document.querySelector(".starting")?.remove();
    stopped.showModal();
  });
}
