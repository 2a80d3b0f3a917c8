import { type Command, Option } from "commander";
import { TidemarkError } from "../../errors";
import { printable } from "./print";

export interface ConfirmOptions {
  yes?: boolean;
}

export function yesOption(): Option {
  return new Option("-y, --yes", "go ahead without asking");
}

/** Scripts pass --yes out of habit, so a command that asks nothing takes it too. */
export function acceptYesEverywhere(command: Command): void {
  for (const subcommand of command.commands) acceptYesEverywhere(subcommand);
  const takesYes = command.options.some(({ long }) => long === "--yes");
  if (command.commands.length === 0 && !takesYes) command.addOption(yesOption().hideHelp());
}

export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Asks on stderr, which leaves stdout to the result. Enter and Ctrl-C both mean no. */
export async function ask(question: string): Promise<boolean> {
  const { confirm } = await import("@clack/prompts");
  const answer = await confirm({ message: printable(question), initialValue: false, output: process.stderr });
  return answer === true;
}

/** Returns only if the user accepts the effect, beforehand with --yes or now at the terminal. */
export async function requireConsent(
  { yes }: ConfirmOptions,
  effect: string[],
  question: string,
): Promise<void> {
  if (yes) return;
  if (!hasTerminal()) {
    throw new TidemarkError(
      "confirmation_required",
      ["Nothing was changed, because there is no terminal to confirm this on:", ...effect].join("\n"),
      "Add --yes to go ahead.",
    );
  }
  process.stderr.write(printable(`${effect.join("\n")}\n`));
  if (!(await ask(question))) throw new TidemarkError("declined", "Nothing was changed.");
}
