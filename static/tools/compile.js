// Usage: node compile.js SCRIPT STDLIB SOURCE.zip TARGET.zip OPTIMIZE
// Bytecode belongs to one Python version, so the tab's own interpreter compiles it.
import { readFile, writeFile } from "node:fs/promises";
import { loadPyodide } from "pyodide";

const [script, stdLibURL, source, target, optimize] = process.argv.slice(2);
// Tracebacks keep their line numbers. Columns would make the download much larger.
const pyodide = await loadPyodide({ stdLibURL, env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.FS.writeFile("/source.zip", await readFile(source));
try {
  pyodide.runPython(await readFile(script, "utf8"));
  pyodide.globals.get("compile_zip")("/source.zip", "/target.zip", Number(optimize));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
await writeFile(target, pyodide.FS.readFile("/target.zip"));
