import { CommanderError } from "commander";
import { describeError, type Problem, TidemarkError } from "../../errors";
import type { GlobalOptions } from "../options/global";
import { printable, printJson } from "./print";

const USAGE = "usage";

export function usageError(message: string, hint: string): TidemarkError {
  return new TidemarkError(USAGE, message, hint);
}

/** A connection string typed in the wrong place comes back in the message about that place. */
function hidePasswords(text: string): string {
  return text
    .replace(/(:\/\/[^:/\s]*:).*@/g, "$1***@")
    .replace(/(password\s*=\s*)(?:'(?:\\.|[^'\\])*'|[^\s&]+)/gi, "$1***");
}

/** Commander repeats what was typed, which may be any piece of a connection string that the shell has split. */
function usageMessage({ code, message }: CommanderError): string {
  if (code === "commander.help") return "Name a command.";
  return message
    .replace(/^error: /, "")
    .replace(/(but got \d+): .*/s, "$1.")
    .replace(/(\w:)(?!\/\/)\S+@/g, "$1***@");
}

export function toProblem(error: unknown): Problem {
  const problem =
    error instanceof CommanderError
      ? {
          code: USAGE,
          message: usageMessage(error),
          hint: "Add --help to see the usage.",
        }
      : describeError(error);
  return { ...problem, message: hidePasswords(problem.message) };
}

export function printProblem({ message, hint }: Problem): void {
  process.stderr.write(printable(`error: ${message}\n${hint ? `hint: ${hint}\n` : ""}`));
}

export function exitWithProblem(error: unknown, { json }: GlobalOptions): void {
  // Commander also throws after it has printed the help or the version that was asked for.
  if (error instanceof CommanderError && error.exitCode === 0) return;
  const problem = toProblem(error);
  if (json) printJson({ error: problem });
  else printProblem(problem);
  process.exitCode = problem.code === USAGE ? 2 : 1;
}
