import { compile } from "@mdx-js/mdx";

console.log(String(await compile(process.argv[2])));
