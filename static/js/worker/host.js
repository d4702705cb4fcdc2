// What tabloc.hosts.browser imports, as `pyscript.js_modules.host`.
export { ChunkFile } from "./chunk-file.js";
export { connectToPage } from "./page-port.js";
export * as projects from "./projects.js";
export { siteUrl } from "./site.js";
export { WriterLock } from "./writer-lock.js";
