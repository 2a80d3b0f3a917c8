#!/usr/bin/env node
import "./require-node.mjs";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = new URL("../..", import.meta.url);
const bundle = new URL("dist/cli.js", root);
process.env.TIDEMARK_ROOT = fileURLToPath(root);

if (existsSync(bundle)) {
  await import(bundle.href);
} else {
  console.error(`error: Tidemark is not built.\nhint: Run \`npm run build\` in ${fileURLToPath(root)}`);
  process.exitCode = 1;
}
