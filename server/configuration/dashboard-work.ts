import { randomBytes } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { endSessions } from "../database/end-sessions";
import { configuration } from "./shared";

interface DashboardWork {
  /** The application_name of the connections that actions use. */
  sessionName: string;
  running: Set<Promise<unknown>>;
}

// The dashboard starts this work, and the command that is bundled apart from it winds it up.
const shared = globalThis as { tidemarkWork?: DashboardWork };
shared.tidemarkWork ??= {
  sessionName: `tidemark dashboard ${randomBytes(6).toString("hex")}`,
  running: new Set(),
};
export const dashboardWork: DashboardWork = shared.tidemarkWork;

const FINISH_MS = 3000;
/** Longer, since what is cut short here stays behind until the next sweep. */
const UNDO_MS = 15_000;

function awaitRunning(ms: number): Promise<unknown> {
  return Promise.race([Promise.all(dashboardWork.running), setTimeout(ms, undefined, { ref: false })]);
}

/** Lets what people started finish or else ends it, and then lets it undo itself, as `create` does. */
export async function windUpDashboardWork(): Promise<void> {
  await awaitRunning(FINISH_MS);
  if (dashboardWork.running.size === 0) return;
  for (const { url } of configuration().databases) void endSessions(url, dashboardWork.sessionName);
  await awaitRunning(UNDO_MS);
}
