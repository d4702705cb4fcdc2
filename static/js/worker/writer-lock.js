// A project's Web Lock, and the conversation in which one tab asks another for it.
import { scoped } from "./site.js";

const PATIENCE_MS = 5000;
// The lock may pass to a third tab, which did not hear the question.
const ASK_AGAIN_MS = 500;

export class WriterLock {
  #name;
  #channel;
  /** @type {(() => Promise<unknown>) | undefined} */
  #release;
  /** @type {AbortController | undefined} */
  #waiting;

  /** @param {string} projectId @param {() => void} onAsked */
  constructor(projectId, onAsked) {
    this.#name = scoped("writer", projectId);
    this.#channel = new BroadcastChannel(this.#name);
    this.#channel.onmessage = ({ data }) => {
      if (data === "ask" && this.held) onAsked();
      if (data === "busy") this.#waiting?.abort("busy");
    };
  }

  get held() {
    return this.#release !== undefined;
  }

  /** @returns {Promise<"held" | "busy" | "silent">} */
  async acquire() {
    if (this.held || (await this.#request({ ifAvailable: true }))) return "held";
    const waiting = new AbortController();
    this.#waiting = waiting;
    const ask = () => this.#channel.postMessage("ask");
    const asking = setInterval(ask, ASK_AGAIN_MS);
    const patience = setTimeout(() => waiting.abort("silent"), PATIENCE_MS);
    try {
      const granted = this.#request({ signal: waiting.signal });
      ask();
      await granted;
      return "held";
    } catch (error) {
      if (waiting.signal.aborted) return waiting.signal.reason;
      throw error;
    } finally {
      clearInterval(asking);
      clearTimeout(patience);
      this.#waiting = undefined;
    }
  }

  refuse() {
    this.#channel.postMessage("busy");
  }

  async release() {
    const release = this.#release;
    this.#release = undefined;
    await release?.();
  }

  close() {
    this.release();
    this.#channel.close();
  }

  /** @param {LockOptions} options @returns {Promise<boolean>} */
  #request(options) {
    return new Promise((resolve, reject) => {
      const released = navigator.locks.request(this.#name, options, async (lock) => {
        if (!lock) return resolve(false);
        await new Promise((letGo) => {
          this.#release = () => {
            letGo(undefined);
            return released;
          };
          resolve(true);
        });
      });
      released.catch(reject);
    });
  }
}
