import type { Problem } from "../../errors";
import { printProblem, toProblem } from "./problem";

/** A view that failed by itself, in a command that goes on with the others. */
export interface Failure {
  name: string;
  error: Problem;
}

export function failure(name: string, error: unknown): Failure {
  process.exitCode = 1;
  return { name, error: toProblem(error) };
}

export function printFailure({ name, error }: Failure): void {
  printProblem(error.message.startsWith(name) ? error : { ...error, message: `${name}: ${error.message}` });
}
