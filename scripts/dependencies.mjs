import { nodeVersionProblem } from "../server/node-version.mjs";
import { fail, root, run, say } from "./run.mjs";
import { makeIfStale } from "./stamp.mjs";

/** @returns {Promise<void>} */
export async function ensureDependencies() {
  const problem = nodeVersionProblem();
  if (problem) fail(problem.message, problem.hint);
  await makeIfStale("node_modules", ["package-lock.json"], async () => {
    say("Installing the npm dependencies.");
    // The build needs the development dependencies, whatever NODE_ENV says.
    const options = ["--include=dev", "--no-save", "--no-audit", "--no-fund", "--loglevel=error"];
    // npm may be running this as `prepare`, which must not start again or inherit a --global.
    options.push("--ignore-scripts", "--global=false", `--prefix=${root}`);
    await run(["npm", "install", ...options], "Check that npm can reach its registry, then try again.");
  });
}
