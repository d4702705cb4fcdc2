/** Resolves once the page's messages, and all else that was waiting, have had their turn. */
export function rest() {
  const { scheduler } = /** @type {any} */ (self);
  // Where there is no scheduler, a timer does it, at the price of some idle milliseconds.
  if (!scheduler) return new Promise((resolve) => setTimeout(resolve, 3));
  return scheduler.postTask(() => {}, { priority: "background" });
}
