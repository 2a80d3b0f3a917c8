import { sql } from "drizzle-orm";
import type { Database } from "../../database/connect";
import { AT_A_GLANCE } from "../../logs/backlog/all-pending-rows";
import { readSamplerStatus } from "./health";
import { largestLogIds, rankViews, worstViewIds } from "./rankings";
import { type LogStatus, readLogs, readViews, type ViewStatus } from "./status";

export interface WorstStatus {
  /** Worst first. */
  views: ViewStatus[];
  logs: LogStatus[];
  allViews: number;
}

const SHOWN = { views: 25, logs: 10 };

/** The worst views and the largest logs. Undefined if there are few views, or no recent sample to choose by. */
export function readWorstStatus(db: Database): Promise<WorstStatus | undefined> {
  return db.transaction(async (tx) => {
    const { isSampled, total } = await rankViews(tx);
    if (!isSampled || (await readSamplerStatus(tx)).isStopped) return undefined;
    await tx.execute(sql`SELECT ${AT_A_GLANCE}, set_config('jit', 'off', true)`);
    const ids = await worstViewIds(tx, SHOWN.views);
    if (ids.length < SHOWN.views) return undefined;
    const views = (await Promise.all(ids.map((id) => readViews(tx, id)))).flat();
    return { views, logs: await readLogs(tx, await largestLogIds(tx, SHOWN.logs)), allViews: total };
  });
}
