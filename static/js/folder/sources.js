// The two ways in which a browser lends a folder. Python checks each path before it asks.

/** A folder that can be read again, and written in place. */
export class HandleFolder {
  /** The folders that files were found in, as each step down is a call to the browser.
   * @type {Map<string, FileSystemDirectoryHandle>} */
  #parents = new Map();

  /** @param {FileSystemDirectoryHandle} handle */
  constructor(handle) {
    this.handle = handle;
    this.name = handle.name;
  }

  /** @param {string[]} names */
  async #folder(names, create = false) {
    let folder = this.handle;
    for (const name of names) folder = await folder.getDirectoryHandle(name, { create });
    return folder;
  }

  /** @param {string} path */
  async #file(path, create = false) {
    const names = path.split("/");
    const steps = names.slice(0, -1);
    const known = create ? undefined : this.#parents.get(steps.join("/"));
    const folder = known ?? (await this.#folder(steps, create));
    this.#parents.set(steps.join("/"), folder);
    return folder.getFileHandle(names[names.length - 1], { create });
  }

  /** @param {string} path @returns {Promise<[string, boolean][]>} */
  async entries(path) {
    const folder = await this.#folder(path ? path.split("/") : []).catch(unlessMissing);
    /** @type {[string, boolean][]} */
    const found = [];
    for await (const { name, kind } of /** @type {any} */ (folder)?.values() ?? []) {
      found.push([name, kind === "directory"]);
    }
    return found;
  }

  /** @param {string} path */
  async file(path) {
    return (await this.#file(path).catch(unlessMissing))?.getFile();
  }

  /** The browser writes a copy, and swaps it in on closing.
   * @param {string} path @param {Uint8Array<ArrayBuffer>} bytes */
  async write(path, bytes) {
    await new Blob([bytes]).stream().pipeTo(await (await this.#file(path, true)).createWritable());
  }
}

/** @param {DOMException} error */
function unlessMissing(error) {
  if (error.name !== "NotFoundError") throw error;
  return undefined;
}

/** A folder as it was when it was uploaded. No file is read until it is asked for. */
export class UploadedFolder {
  /** @type {Map<string, File>} */
  #files = new Map();
  /** @type {Map<string, Map<string, boolean>>} */
  #entries = new Map();

  /** @param {File[]} files */
  constructor(files) {
    this.name = files[0].webkitRelativePath.split("/")[0];
    for (const file of files) {
      const names = file.webkitRelativePath.split("/").slice(1);
      this.#files.set(names.join("/"), file);
      names.forEach((name, depth) => {
        const parent = names.slice(0, depth).join("/");
        const entries = this.#entries.get(parent) ?? new Map();
        this.#entries.set(parent, entries.set(name, depth < names.length - 1));
      });
    }
  }

  /** @param {string} path */
  async entries(path) {
    return [...(this.#entries.get(path) ?? [])];
  }

  /** @param {string} path */
  async file(path) {
    return this.#files.get(path);
  }
}
