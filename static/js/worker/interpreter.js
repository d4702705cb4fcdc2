// Pyodide's loader, made to fail aloud. As shipped it waits for ever when its WebAssembly does not
// load, and PyScript drops the plain object that it throws when its standard library does not.

/** @param {object} options */
export async function loadPyodide(options) {
  const pyodide = await import(new URL("pyodide.mjs", import.meta.url).href);
  // Fetched meanwhile. PyScript imports it once Python has started, and reports any failure then.
  import(new URL("../js/host.js", import.meta.url).href).catch(() => {});
  const { promise: broken, reject } = Promise.withResolvers();
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...args) => {
    const instance = instantiateStreaming(...args);
    instance.catch(reject);
    return instance;
  };
  try {
    const python = await Promise.race([pyodide.loadPyodide(options), broken]);
    // PyScript writes its package into this folder as source. The standard library has it compiled.
    python.runPython("import sys; sys.path.remove('')");
    return python;
  } catch (cause) {
    console.error(cause);
    throw new Error("Python did not load. Check the connection, then reload.");
  } finally {
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
