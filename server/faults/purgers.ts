import { purgeStep, rotateStones } from "../logs/purge/step";
import type { Session, TestDatabase } from "../testing/database";
import { type Actor, LOCK_TIMEOUT } from "./actor";
import { requireNone } from "./readers";

export const LOGGED_TABLES = ["tickets", "payments", "entries", "accounts", "events"];

/** Purges in each of the ways that there are, beside the server's own rounds. */
export function purger({ db, session }: TestDatabase): Actor {
  const run = session();
  return {
    name: "purger",
    pauseMs: 150,
    excuses: [LOCK_TIMEOUT],
    async step(dice) {
      const logId = dice.between(1, LOGGED_TABLES.length);
      await dice.pick<() => Promise<unknown>>([
        () => run(`SELECT tidemark.purge_log('${dice.pick(LOGGED_TABLES)}')`),
        () => run("SELECT tidemark.maintain()"),
        () => run("SELECT tidemark.maintain(); ROLLBACK"),
        () => rotateStones(db, logId, true),
        () => purgeStep(db, logId),
      ])();
      return "purge steps";
    },
  };
}

/** The log's row keeps purges and rotation still meanwhile. Each ticket is one row of log 1, and none is deleted. */
export async function checkLedger(run: Session, logId: number): Promise<void> {
  const log = `tidemark.log_${logId}`;
  const disagreements = await run(`SELECT FROM tidemark.mlogs WHERE id = ${logId} FOR SHARE;
    SELECT format('%s tickets, %s in the log, %s purged', written, kept, total) AS fault
    FROM purged, (SELECT count(*) FROM tickets) AS t (written), (SELECT count(*) FROM ${log}) AS l (kept)
    WHERE ${logId} = 1 AND written <> kept + total
    UNION ALL
    SELECT format('purged past view %s', s.view_id)
    FROM tidemark.mlogs l JOIN tidemark.mlog_readers r ON r.log_id = l.id JOIN tidemark.mview_states s USING (view_id)
    WHERE l.id = ${logId} AND (s.position).snapshot IS NOT NULL AND NOT tidemark.covers_in(l.kind, s.position, l.purged_position)
    UNION ALL
    SELECT format('stone %s is sealed, yet open or written to since', s.number) FROM tidemark.stones s
    WHERE s.log_id = ${logId} AND s.sealed_below IS NOT NULL AND (s.number = tidemark.open_stone(s.log_id) OR (
      NOT tidemark.is_timestamp_log(s.log_id) AND EXISTS (SELECT FROM ${log} WHERE stone = s.number AND xid >= s.sealed_below)))
    UNION ALL
    SELECT 'its stones are not its partitions'
    WHERE (SELECT count(*) FROM tidemark.stones WHERE log_id = ${logId}) <> (SELECT count(*) FROM pg_inherits WHERE inhparent = '${log}'::regclass)`);
  requireNone(`the ledger and log ${logId} disagree`, disagreements);
}

export function auditor(run: Session): Actor {
  return {
    name: "auditor",
    pauseMs: 300,
    async step(dice) {
      await checkLedger(run, dice.pick([1, dice.between(1, LOGGED_TABLES.length)]));
      return "ledger checks";
    },
  };
}
