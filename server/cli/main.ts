import { setFlagsFromString } from "node:v8";
import { exitWithProblem } from "./output/problem";
import { createProgram } from "./program";

// A reader such as `head` may leave early, which is no reason to stop halfway through the work.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// Optimizing the SQL parser's WebAssembly costs as much as the rest of a command, and Node would wait for it to exit.
setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");

const program = createProgram();
await program.parseAsync().catch((error: unknown) => exitWithProblem(error, program.opts()));
