import { rmSync } from "node:fs";
import path from "node:path";
import { writeNotices } from "./notices.mjs";
import { root, run, say } from "./run.mjs";
import { filesIn, makeIfStale } from "./stamp.mjs";
import { finishStandalone } from "./standalone.mjs";

/** SQL routines are read when the catalog is installed, so they are in neither build. */
const NEVER_BUILT = /\.test\.ts$|\.sql$|\/testing\//;
const COMMAND_LINE_ONLY = /^server\/(api|cli|demo|serve|local-postgres)\//;
const SHARED_INPUTS = ["server", "package.json", "package-lock.json", "tsconfig.json", "scripts/compile.mjs"];
const DASHBOARD_INPUTS = [
  "app",
  "components",
  "public",
  "proxy.ts",
  "next.config.ts",
  "postcss.config.mjs",
  "scripts/standalone.mjs",
];

/**
 * @param {string} folder
 * @param {string[]} inputs
 * @param {() => Promise<void>} build
 * @returns {Promise<void>}
 */
async function buildIfStale(folder, inputs, build) {
  // Test files that run side by side ask for the same build, so they take turns.
  const { lock } = await import("proper-lockfile");
  const release = await lock(path.join(root, "node_modules", `.build-${folder}`), {
    realpath: false,
    retries: { retries: 3000, factor: 1, minTimeout: 200 },
  });
  const built = inputs.filter((file) => !NEVER_BUILT.test(file));
  await makeIfStale(folder, built, build).finally(release);
}

/** @returns {Promise<void>} */
export function buildCommandLine() {
  return buildIfStale("dist", filesIn(SHARED_INPUTS), async () => {
    say("Building the command line.");
    const { build, stop } = await import("esbuild");
    rmSync(path.join(root, "dist"), { recursive: true, force: true });
    // A few files load several times faster than the hundreds in node_modules, and splitting keeps
    // the compiler and the server out of the commands that do not use them.
    await build({
      absWorkingDir: root,
      entryPoints: { cli: "server/cli/main.ts", api: "server/api/api.ts" },
      outdir: "dist",
      bundle: true,
      splitting: true,
      platform: "node",
      format: "esm",
      target: "node26",
      external: ["libpg-query"],
      // An application that imports the API has not been through the launcher.
      define: { "process.env.TIDEMARK_ROOT": "tidemarkRoot" },
      banner: {
        js: `const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);
const tidemarkRoot = require("node:path").dirname(import.meta.dirname);`,
      },
    });
    // Its helper process would otherwise live as long as `npm start` does.
    await stop();
    writeNotices("dist/third-party-notices.txt");
  });
}

/** @returns {Promise<void>} */
export function buildDashboard() {
  const inputs = filesIn([...SHARED_INPUTS, ...DASHBOARD_INPUTS]).filter(
    (file) => !COMMAND_LINE_ONLY.test(file),
  );
  return buildIfStale(".next", inputs, async () => {
    say("Building the dashboard.");
    await run(["npx", "--no", "next", "build"], "The cause is printed above.");
    finishStandalone();
  });
}
