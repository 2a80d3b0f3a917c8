import { sql } from "drizzle-orm";
import { AT_A_GLANCE } from "../server/logs/backlog/all-pending-rows";
import { insertSamples, SERIES } from "../server/maintenance/samples/series";
import type { Bench } from "./harness";

type Target = Pick<Bench, "db" | "run">;

/** Leaves this many rows in every log, all pending. */
export async function fillLogs({ run }: Target, rows: number): Promise<void> {
  const logs = await run("SELECT id, table_name AS name FROM tidemark.logs");
  for (const { id } of logs) await run(`TRUNCATE tidemark.log_${id}`);
  // Past the markers that this left, which would call for complete refreshes.
  await run(
    "UPDATE tidemark.mview_states SET (position, sync_position) = (SELECT p, p FROM tidemark.current_position() AS p)",
  );
  for (const { id, name } of logs) {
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
  await db.transaction(async (tx) => {
    await tx.execute(sql`SELECT ${AT_A_GLANCE}, set_config('jit', 'off', true)`);
    for (const series of SERIES) {
      await tx.execute(sql`TRUNCATE ${series.table}`);
      await tx.execute(sql`
      WITH reading AS MATERIALIZED (${series.reading})
      ${insertSamples(series)} SELECT now() - ago * interval '10 seconds', 0, reading.*
      FROM generate_series(${36 * times - 1}::integer, 0, -1) AS ago, reading ORDER BY ago DESC`);
    }
  });
  await run("VACUUM ANALYZE tidemark.log_samples, tidemark.view_samples");
}
