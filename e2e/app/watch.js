// Runs before the page's own scripts, and notes what the page has ever shown.
window.seen = { injected: new Set(), regions: new Set(), failed: new Set() };

const INJECTED = "[data-marked], [onerror], [src*=marked], [href*=marked]";

window.look = () => {
  const frames = [...document.querySelectorAll("iframe")].map((frame) => frame.contentDocument);
  for (const page of [document, ...frames]) {
    for (const element of page?.querySelectorAll(INJECTED) ?? []) {
      window.seen.injected.add(element.parentElement.outerHTML.slice(0, 300));
    }
  }
  for (const slot of document.querySelectorAll("[data-region]:has(*)")) {
    window.seen.regions.add(slot.dataset.region);
    const alert = slot.querySelector(":scope > .notice.danger")?.textContent;
    if (alert?.includes("Something went wrong")) window.seen.failed.add(slot.dataset.region);
  }
};
new MutationObserver(window.look).observe(document, { childList: true, subtree: true });

/** Presses a button for this action, as if the page had one, and waits for Python's answer. */
window.press = async (action, args) => {
  const button = Object.assign(document.createElement("button"), { hidden: true });
  Object.assign(button.dataset, { action, args });
  document.body.append(button);
  button.click();
  // The Reader works on after its action, and may then open a dialog.
  while (button.ariaBusy || document.querySelector(".reader-controls .spinner")) {
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  button.remove();
};
