import type { Executor } from "../../database/connect";
import { readScheduler, schedulerWarning } from "../../maintenance/refresher/liveness";

/** Lines to end a command's output with: none while a scheduler is at work. */
export async function schedulerWarningLines(db: Executor): Promise<string[]> {
  const warning = schedulerWarning(await readScheduler(db));
  return warning ? ["", `Warning: ${warning}`] : [];
}
