import { sql } from "drizzle-orm";
import { insertSamples, SERIES } from "../server/maintenance/samples/series";
import type { Bench } from "./harness";

type Target = Pick<Bench, "db" | "run">;

/** Leaves this many rows in every log, all pending. */
export async function fillLogs({ run }: Target, rows: number): Promise<void> {
  for (const { id, name } of await run("SELECT id, table_name AS name FROM tidemark.logs")) {
    // Emptying a log leaves a marker, which would call for a complete refresh.
    await run(`TRUNCATE tidemark.log_${id}; DELETE FROM tidemark.log_${id}`);
    await run(`INSERT INTO ${name} SELECT n % 50, n FROM generate_series(1, ${rows}) n`);
    await run(`VACUUM ANALYZE tidemark.log_${id}`);
  }
}

/** Replaces each history with one of `times` the usual length. The first table's views refresh far more often. */
export async function fillHistory({ db, run }: Target, times: number): Promise<void> {
  const ago = (count: string): string =>
    `generate_series(1, ${count} * ${times}) n, LATERAL (SELECT now() - n * interval '1 minute') AS ago (at)`;
  const histories = {
    refresh_stats: `(view_id, method, started_at)
      SELECT id, 'fast', at FROM tidemark.mviews, ${ago("CASE WHEN id <= 25 THEN 2000 ELSE 20 END")} ORDER BY at`,
    rounds: `(task, round, status, started_at, finished_at, cost_ms)
      SELECT 'log_purge', 100000 - n, 'success', at, at, 1 FROM ${ago("1000")} ORDER BY at`,
    audit: `(at, actor, source, action, subject)
      SELECT at, 'shop', 'sql', (ARRAY['refresh', 'purge', 'alter'])[n % 3 + 1], 'public.report_1' FROM ${ago("3000")} ORDER BY at`,
    alerts: `(kind, subject, message, since, fired_at, resolved_at)
      SELECT 'lag_past_target', 'public.report_' || n % 500, 'Late.', at, at, at FROM ${ago("2000")} ORDER BY at`,
  };
  for (const [table, rows] of Object.entries(histories)) {
    await run(`TRUNCATE tidemark.${table}`);
    await run(`INSERT INTO tidemark.${table} ${rows}`);
    await run(`VACUUM ANALYZE tidemark.${table}`);
  }
  for (const series of SERIES) {
    await db.execute(sql`TRUNCATE ${series.table}`);
    await db.execute(sql`
      WITH reading AS MATERIALIZED (${series.reading})
      ${insertSamples(series)} SELECT now() - ago * interval '10 seconds', 0, reading.*
      FROM generate_series(${36 * times - 1}::integer, 0, -1) AS ago, reading ORDER BY ago DESC`);
    await db.execute(sql`VACUUM ANALYZE ${series.table}`);
  }
}
