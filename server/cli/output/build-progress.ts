import { formatBytes } from "../../catalog/reads/format";
import type { BuildProgress, OnProgress } from "../../views/build/progress";
import { counted, duration } from "./format";
import { printable } from "./print";
import { showProgress } from "./progress";

function describe(progress: BuildProgress): string {
  if ("sessions" in progress)
    return `${progress.stage}, in ${counted(progress.sessions.length, "session")} (pid ${progress.sessions.join(", ")})`;
  if (!("storedBytes" in progress)) return progress.stage;
  if (progress.storedBytes > 0) return `${progress.stage}, ${formatBytes(progress.storedBytes)} so far`;
  return progress.inputRows > 0
    ? `${progress.stage} over about ${counted(progress.inputRows, "row")}`
    : progress.stage;
}

/** How often a pipe or a log file, which shows no spinner, gets a line. */
const LINE_EVERY_MS = 10_000;

export async function showingBuild<Result>(
  name: string,
  work: (onProgress: OnProgress) => Promise<Result>,
): Promise<Result> {
  const spinner = await showProgress(`Building ${name}`);
  const startedAt = Date.now();
  let printedAt = startedAt;
  return work((progress) => {
    const text = `Building ${name}: ${describe(progress)} (${duration(Date.now() - startedAt)})`;
    spinner.update(text);
    if (process.stderr.isTTY || Date.now() - printedAt < LINE_EVERY_MS) return;
    printedAt = Date.now();
    process.stderr.write(printable(`${text}\n`));
  }).finally(spinner.clear);
}
