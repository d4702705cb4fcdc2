/**
 * An error that tells the translator what to do next.
 * @param {"language" | "cut-off" | "rejected"} kind A `Fault` in tabloc.providers.base.
 * @param {string} message
 */
export function fault(kind, message) {
  return Object.assign(new Error(message), { fault: kind });
}
