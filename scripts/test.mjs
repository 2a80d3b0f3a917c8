// `npm test`: sets up whatever is missing, then runs every check, the quickest first.
import { buildCommandLine, buildDashboard } from "./compile.mjs";
import { ensureDependencies } from "./dependencies.mjs";
import { run, say } from "./run.mjs";
import { ensureChromium, ensurePgBouncer, ensurePostgres } from "./system-packages.mjs";

/**
 * @param {string[]} command
 * @returns {Promise<void>}
 */
function check(...command) {
  say(`Running ${command.join(" ")}`);
  return run(["npx", "--no", "--", ...command], "The cause is printed above.", { stdio: "inherit" });
}

// Tests start servers of their own, and must have no way to find the user's.
for (const name of Object.keys(process.env)) {
  if (/^(DATABASE_URL$|PG|TIDEMARK_|PORT$|NODE_ENV$)/.test(name)) delete process.env[name];
}

await ensureDependencies();
await ensurePostgres();
await ensureChromium();
await ensurePgBouncer();
await check("biome", "check");
await check("tsc");
// The tests of `serve` and `demo` run the production build, as Playwright's do.
await buildCommandLine();
await buildDashboard();
await check("vitest", "run");
await check("playwright", "test");
say("All checks passed.");
