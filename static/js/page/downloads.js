import { engine } from "./engine.js";

const KEPT_MS = 60_000;
let name = "";

engine.on("download-name", (next) => {
  name = next;
});
engine.on("download", (bytes) => {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
});
