// The worker's end of the line to its own page. See ../bridge.js.

/**
 * @param {any} pyodide
 * @param {(id: number, action: string, args: string, blobs: unknown[]) => void} onCall
 */
export function connectToPage(pyodide, onCall) {
  const { port1: port, port2: pagePort } = new MessageChannel();
  port.onmessage = ({ data }) => onCall(data.id, data.action, data.args, data.blobs);
  // After a fatal error, such as running out of memory, the worker lives on but Python does not.
  pyodide._api.on_fatal = (/** @type {unknown} */ error) =>
    port.postMessage({ fatal: String(error) });

  const aliveLock = `tabloc worker ${crypto.randomUUID()}`;
  navigator.locks.request(aliveLock, () => {
    postMessage({ aliveLock }, [pagePort]);
    return new Promise(() => {});
  });

  /** @param {{bytes?: Uint8Array<ArrayBuffer>}} message */
  return (message) => port.postMessage(message, message.bytes ? [message.bytes.buffer] : []);
}
