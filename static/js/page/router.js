// Keeps the URL's hash and Python's route in step.
import { act } from "./actions.js";
import { closeDialog } from "./dialog.js";
import { engine } from "./engine.js";
import { load, store } from "./tab-storage.js";

let following = 0;

/** @param {object} [extra] */
async function follow(extra) {
  following++;
  await act("frame.navigate", { hash: location.hash, ...extra });
  following--;
}

export function startRouter() {
  engine.on("tab-storage", (values) => store("engine", values));
  engine.on("route", (hash) => {
    // An older navigation must not undo a newer one.
    if (hash === (location.hash || "#/") || following > 1) return;
    history[following ? "replaceState" : "pushState"](null, "", hash);
  });
  addEventListener("hashchange", () => {
    closeDialog();
    follow();
  });
  // Another tab may have made or deleted a project.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) engine.call("frame.refresh").catch(() => {});
  });
  return follow({ stored: load("engine") });
}
