import type { GlobalOptions } from "../options/global";

/** Names and values come from the database, and must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n]/gu,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** Piped, it is one line, which is what log collectors take as one record. */
export function printJson(result: unknown): void {
  process.stdout.write(`${JSON.stringify(result, null, process.stdout.isTTY ? 2 : 0)}\n`);
}

export function printLines(lines: string[]): void {
  process.stdout.write(printable(lines.map((line) => `${line}\n`).join("")));
}

/** Every command ends here: the same result as JSON for scripts, or as lines for people. */
export function printResult({ json }: GlobalOptions, result: unknown, lines: string[]): void {
  if (json) printJson(result);
  else printLines(lines);
}
