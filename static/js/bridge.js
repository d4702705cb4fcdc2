// The page's end of the line to Python. Replies and pushes share one port, so they keep their order.

const UNUSED_PLUGINS = [
  "codemirror",
  "deprecations-manager",
  "donkey",
  "py-editor",
  "py-game",
  "py-terminal",
];

/** A call that did not succeed. `kind` is the Python class of the error, or "EngineStopped". */
export class EngineError extends Error {
  /** @param {string} kind @param {string} message */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

export class Engine {
  /** @type {PromiseWithResolvers<MessagePort>} */
  #port = Promise.withResolvers();
  /** @type {PromiseWithResolvers<EngineError>} */
  #failure = Promise.withResolvers();
  /** @type {EngineError | undefined} */
  #stopped;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #calls = new Map();
  #lastCall = 0;
  #pushes = new EventTarget();

  /** Resolves once Python answers, and never if it fails to start. */
  ready = this.#port.promise.then(() => {});
  /** Resolves when the worker fails to start, or dies. Reloading the page recovers. */
  failed = this.#failure.promise;

  /** @param {string} script The Python file that the worker runs. */
  constructor(script = "worker.py") {
    this.#boot(script).catch((error) => this.#stop(error));
  }

  /**
   * Run an action in Python. Gives its JSON value, or a Uint8Array where it returns bytes.
   * @param {string} action
   * @param {Record<string, unknown>} args JSON values.
   * @param {(Uint8Array | ArrayBuffer)[]} blobs
   * @returns {Promise<any>}
   */
  call(action, args = {}, blobs = []) {
    if (this.#stopped) return Promise.reject(this.#stopped);
    const id = ++this.#lastCall;
    const message = { id, action, args: JSON.stringify(args), blobs };
    const reply = Promise.withResolvers();
    this.#calls.set(id, reply);
    this.#port.promise.then((port) => port.postMessage(message)).catch(reply.reject);
    return reply.promise;
  }

  /** Hear what Python pushes to this tab. @param {string} topic @param {(value: any) => void} listener */
  on(topic, listener) {
    this.#pushes.addEventListener(topic, (event) =>
      listener(/** @type {CustomEvent} */ (event).detail),
    );
  }

  /** @param {string} script */
  async #boot(script) {
    if (!isSecureContext) throw new Error("it must be opened over HTTPS, or on localhost.");
    const plugins = UNUSED_PLUGINS.map((name) => `!${name}`);
    const textContent = JSON.stringify({ plugins });
    for (const name of ["py-config", "mpy-config"]) {
      document.head.append(Object.assign(document.createElement(name), { textContent }));
    }
    // PyScript swallows some failures to load these two, and would leave the page waiting.
    const config = "pyscript.toml";
    for (const path of [script, config]) expectFile(path).catch((error) => this.#stop(error));
    const { hooks } = await import(new URL("pyscript/core.js", document.baseURI).href);
    hooks.main.onWorker.add((/** @type {unknown} */ _, /** @type {any} */ worker) => {
      this.#worker = worker;
      if (this.#stopped) worker.terminate();
      worker.ready.catch((/** @type {Error} */ error) => this.#stop(error));
      worker.addEventListener("error", (/** @type {ErrorEvent} */ event) => this.#stop(event));
      worker.addEventListener("message", (/** @type {MessageEvent} */ event) => {
        if (event.data?.aliveLock) this.#connect(event.ports[0], event.data.aliveLock);
      });
    });
    const tag = document.createElement("script");
    const attributes = { type: "py", worker: "", src: script, config };
    for (const [name, value] of Object.entries(attributes)) tag.setAttribute(name, value);
    document.head.append(tag);
  }

  /** @param {MessagePort} port @param {string} aliveLock */
  #connect(port, aliveLock) {
    port.onmessage = ({ data }) => this.#receive(data);
    // No event tells of a worker's end, but the lock that it holds for life comes free.
    navigator.locks.request(aliveLock, () => this.#stop({ message: "its engine has ended." }));
    document.documentElement.dataset.ready = "";
    this.#port.resolve(port);
  }

  /** @param {any} message */
  #receive({ id, topic, json, bytes, kind, error, fatal }) {
    if (fatal) return this.#stop({ message: fatal });
    const value = bytes ?? JSON.parse(json ?? "null");
    if (topic) return void this.#pushes.dispatchEvent(new CustomEvent(topic, { detail: value }));
    const reply = this.#calls.get(id);
    this.#calls.delete(id);
    if (kind) reply?.reject(new EngineError(kind, error));
    else reply?.resolve(value);
  }

  /** @param {{message?: string}} cause */
  #stop(cause) {
    if (this.#stopped) return;
    const { dataset } = document.documentElement;
    const what = "ready" in dataset ? "Tabloc stopped" : "Tabloc could not start";
    // The last line of a Python traceback names the error.
    const why = cause.message?.trim().split("\n").at(-1) ?? "its engine did not load.";
    this.#stopped = new EngineError("EngineStopped", `${what}: ${why}`);
    // Ending the worker frees its projects' locks for other tabs.
    this.#worker?.terminate();
    delete dataset.ready;
    dataset.failed = "";
    for (const reply of this.#calls.values()) reply.reject(this.#stopped);
    this.#calls.clear();
    this.#failure.resolve(this.#stopped);
  }
}

/** @param {string} path */
async function expectFile(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} is missing from the site.`);
  await response.arrayBuffer();
}
