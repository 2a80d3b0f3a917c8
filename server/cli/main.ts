import { setFlagsFromString } from "node:v8";
import { exitWithProblem } from "./output/problem";
import { createProgram } from "./program";

// A reader such as `head` may leave early, which is no reason to stop halfway through the work.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// Optimizing the SQL parser's WebAssembly costs as much as the rest of a command, and Node would wait for it to exit.
setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");

// A terminal that nobody has sized, as in CI, has no columns. The spinner would then loop for ever.
if (process.stderr.columns === 0) process.stderr.columns = 80;

const program = createProgram();
await program.parseAsync().catch((error: unknown) => exitWithProblem(error, program.opts()));
