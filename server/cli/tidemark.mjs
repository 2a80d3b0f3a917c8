#!/usr/bin/env node
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { nodeVersionProblem } from "../node-version.mjs";

const root = new URL("../..", import.meta.url);
const bundle = new URL("dist/cli.js", root);
process.env.TIDEMARK_ROOT = fileURLToPath(root);

const notBuilt = {
  message: "Tidemark is not built.",
  hint: `Run \`npm run build\` in ${fileURLToPath(root)}`,
};
const problem = nodeVersionProblem() ?? (existsSync(bundle) ? undefined : notBuilt);
if (problem) {
  console.error(`error: ${problem.message}\nhint: ${problem.hint}`);
  process.exitCode = 1;
} else {
  await import(bundle.href);
}
