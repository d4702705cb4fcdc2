// Prints the strings of the module on standard input as JSON, without running it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const judges = new URL("../../py/tests/frameworks/judges/", import.meta.url);
const { parse } = createRequire(judges)("@babel/parser");
const strings = {};

function walk(node, path) {
  if (node?.type === "ObjectProperty") {
    walk(node.value, `${path}/${node.key.name ?? node.key.value}`);
  } else if (node?.type === "StringLiteral" && path) {
    strings[path] = (strings[path] ?? "") + node.value;
  } else if (node && typeof node === "object") {
    for (const child of Object.values(node)) walk(child, path);
  }
}

walk(parse(readFileSync(0, "utf8"), { sourceType: "module", plugins: ["typescript"] }).program, "");
console.log(JSON.stringify(strings));
