import { printable } from "./print";

export interface Progress {
  update(text: string): void;
  clear(): void;
}

/** One line on stderr that is rewritten in place. A pipe or a log file gets nothing. */
export async function showProgress(text: string): Promise<Progress> {
  const { default: ora } = await import("ora");
  // Left to itself the spinner would take over Ctrl-C, which has to cancel the work instead.
  const spinner = ora({ text: printable(text), discardStdin: false, hideCursor: false });
  if (process.stderr.isTTY) spinner.start();
  return {
    update(next: string): void {
      spinner.text = printable(next);
    },
    clear: () => void spinner.stop(),
  };
}

/** For long work that cannot say how far it is. The work must print nothing. */
export async function withProgress<Result>(text: string, work: () => Promise<Result>): Promise<Result> {
  if (!process.stderr.isTTY) return work();
  const progress = await showProgress(text);
  return work().finally(progress.clear);
}
