// Usage: node bundle.js SITE. Writes the site's scripts, style sheet and bitmap icons.
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { build } from "esbuild";

const site = process.argv[2];
const root = fileURLToPath(new URL("..", import.meta.url));

/** @type {import("esbuild").BuildOptions} */
const options = {
  absWorkingDir: root,
  outdir: site,
  bundle: true,
  minify: true,
  target: "es2023",
  logLevel: "warning",
};
await build({
  ...options,
  format: "esm",
  entryPoints: {
    "js/main": "js/main.js",
    "js/host": "js/worker/host.js",
    "pyodide/interpreter": "js/worker/interpreter.js",
    "css/app": "css/app.css",
  },
});
await build({
  ...options,
  format: "esm",
  entryPoints: { "optional/model-worker": "js/worker/model.js" },
  // The build without WebGPU needs a runtime of half the size.
  alias: { "onnxruntime-web/webgpu": "onnxruntime-web/wasm" },
});
await copyFile(
  join(root, "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm"),
  join(site, "optional/model-runtime.wasm"),
);
await build({ ...options, format: "iife", entryPoints: ["js/service-worker.js"] });

await initWasm(await readFile(join(root, "node_modules/@resvg/resvg-wasm/index_bg.wasm")));
const icon = await readFile(join(root, "public/icon.svg"), "utf8");
for (const size of [192, 512]) {
  const image = new Resvg(icon, { fitTo: { mode: "width", value: size } }).render();
  await writeFile(join(site, `icon-${size}.png`), image.asPng());
}
