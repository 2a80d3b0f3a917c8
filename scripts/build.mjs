// `npm run build`: makes whichever of dist and .next is missing or stale. `cli` makes dist alone.
import { buildCommandLine, buildDashboard } from "./compile.mjs";
import { ensureDependencies } from "./dependencies.mjs";

await ensureDependencies();
await buildCommandLine();
if (process.argv[2] !== "cli") await buildDashboard();
