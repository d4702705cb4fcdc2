// The page's side of the service worker: working offline, and moving to a new release.

/** Fires "ready" once the app works offline, and "update" when a new release waits for a reload. */
export const offline = new EventTarget();

/** Call once the engine is ready, so that precaching does not slow the first start. */
export async function installOffline() {
  const workers = navigator.serviceWorker;
  // Private windows of some browsers have none. The app still works, online.
  if (!workers) return;
  const announceUpdate = () => offline.dispatchEvent(new Event("update"));

  let controller = workers.controller;
  workers.addEventListener("controllerchange", () => {
    // Another tab has moved to the new release. This one may be in the middle of a job.
    if (controller) announceUpdate();
    controller = workers.controller;
  });

  const registration = await workers.register("service-worker.js", { updateViaCache: "none" });
  const watchInstall = () => {
    const worker = registration.installing;
    worker?.addEventListener("statechange", () => {
      if (worker.state === "installed" && registration.active) announceUpdate();
    });
  };
  registration.addEventListener("updatefound", watchInstall);
  watchInstall();
  if (registration.waiting && registration.active) announceUpdate();

  await workers.ready;
  document.documentElement.dataset.offlineReady = "";
  offline.dispatchEvent(new Event("ready"));
}

/** Reload this tab into the release that is waiting. */
export async function applyUpdate() {
  const waiting = (await navigator.serviceWorker.getRegistration())?.waiting;
  if (waiting) {
    await new Promise((resolve) => {
      waiting.addEventListener("statechange", resolve);
      waiting.postMessage("take-over");
    });
  }
  location.reload();
}
