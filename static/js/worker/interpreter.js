// Pyodide's loader, made to fail aloud. As shipped it waits for ever when its WebAssembly does not
// load, and PyScript drops the plain object that it throws when its standard library does not.

/** @param {object} options */
export async function loadPyodide(options) {
  const pyodide = await import(new URL("pyodide.mjs", import.meta.url).href);
  const { promise: broken, reject } = Promise.withResolvers();
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...args) => {
    const instance = instantiateStreaming(...args);
    instance.catch(reject);
    return instance;
  };
  try {
    return await Promise.race([pyodide.loadPyodide(options), broken]);
  } catch (cause) {
    console.error(cause);
    throw new Error("Python did not load. Check the connection, then reload.");
  } finally {
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
