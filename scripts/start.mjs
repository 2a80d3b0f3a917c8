// `npm start`: sets up whatever is missing, then serves DATABASE_URL, or the demo when that is not set.
import { buildCommandLine, buildDashboard } from "./compile.mjs";
import { ensureDependencies } from "./dependencies.mjs";
import { planStart } from "./start-plan.mjs";
import { ensurePostgres } from "./system-packages.mjs";

const USUAL_PORT = 3000;

await ensureDependencies();
await buildCommandLine();
await buildDashboard();
const args = await planStart(process.argv.slice(2), process.env, USUAL_PORT);
if (args[0] === "demo") await ensurePostgres();

// In this process, so that no signal has to be passed on.
process.argv.splice(2, Infinity, ...args);
await import("../server/cli/tidemark.mjs");
