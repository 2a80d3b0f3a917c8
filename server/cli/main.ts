import { exitWithProblem } from "./problem";
import { createProgram } from "./program";

// A reader such as `head` may leave early, which is no reason to stop halfway through the work.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const program = createProgram();
await program.parseAsync().catch((error: unknown) => exitWithProblem(error, program.opts()));
