import { sql } from "drizzle-orm";
import { queryRows } from "../../database/connect";
import { describeError } from "../../errors";
import { purgeStep } from "../../logs/purge/step";
import { pauseOf } from "../../logs/throttle/throttled";
import type { Context } from "../context";
import { exclusively } from "../exclusively";
import type { ProblemLog } from "../problem-log";
import type { Job } from "../repeat";

const URGENT = sql`
  SELECT log_id FROM tidemark.log_policies WHERE purge_when = 'refresh'
  UNION SELECT log_id FROM tidemark.cap_alerts WHERE is_over`;

/** Between looks while no log is of either kind. */
const REST_MS = 5000;

/** A refresh, from wherever it is called, shows as a watermark that leaves something to purge. */
const WAITING = sql`
  SELECT log_id AS id, tidemark.log_name(log_id) AS table
  FROM (${URGENT}) AS urgent
  WHERE EXISTS (SELECT FROM tidemark.purge_limits(log_id, tidemark.observed_position()),
                            tidemark.purgeable_stones(log_id, bound, 'long'))
  ORDER BY log_id`;

/** Purges the logs that should not wait for a round: those purged after each refresh, and those over a cap. */
export function promptPurgeJob({ db, signal }: Context, problems: ProblemLog, intervalMs: number): Job {
  /** Returns how soon the log wants another step. */
  const stepOnce = async ({ id, table }: { id: number; table: string }): Promise<number> => {
    const source = `purge ${id}`;
    try {
      const { status, more } = await purgeStep(db, id);
      problems.clear(source);
      return status === "purged" && more ? await pauseOf(db, id) : intervalMs;
    } catch (error) {
      problems.report(source, `The purge of ${table} failed`, describeError(error));
      return intervalMs;
    }
  };
  return {
    name: "prompt purge",
    async run() {
      const pauses = await exclusively(db, "prompt purge", async (tx) => {
        if ((await queryRows(tx, URGENT)).length === 0) return [Math.max(intervalMs, REST_MS)];
        const asked: number[] = [];
        for (const log of await queryRows<{ id: number; table: string }>(tx, WAITING)) {
          if (!signal?.aborted) asked.push(await stepOnce(log));
        }
        return asked;
      });
      return pauses?.length ? Math.max(...pauses) : intervalMs;
    },
  };
}
