import type { Session } from "../../testing/database";

/** Heap rows from sequential scans plus index entries, by table. Logs and stores are prefixed "tidemark.". */
export type RowsRead = Record<string, number>;

/**
 * The catalog is left out. It is the same at any size of table, and its index entries count every old version of
 * a view's state that an open transaction anywhere on the server keeps.
 */
async function readSoFar(run: Session): Promise<RowsRead> {
  const rows = await run(`
    SELECT coalesce(pg_partition_root(holder), holder)::text AS name, sum(pg_stat_get_xact_tuples_returned(c.oid))::int8 AS rows
    FROM pg_class c LEFT JOIN pg_index i ON i.indexrelid = c.oid, LATERAL (SELECT coalesce(i.indrelid, c.oid)::regclass) h (holder)
    WHERE c.relkind IN ('r', 'm', 'i') AND (c.relnamespace = 'public'::regnamespace OR holder::text ~ '^tidemark[.](log_|v)[0-9]')
    GROUP BY 1`);
  return Object.fromEntries(rows.map(({ name, rows }) => [name, rows]));
}

/** Runs `work` in a transaction on `run`, and counts what it reads. */
export async function rowsReadBy(run: Session, work: () => Promise<unknown>): Promise<RowsRead> {
  // A parallel worker's reads are not counted here. With none to be had, the plans stay and the leader does it all.
  await run("BEGIN; SET LOCAL max_parallel_workers = 0");
  try {
    const before = await readSoFar(run);
    await work();
    const counts = Object.entries(await readSoFar(run)).map(([name, rows]) => [
      name,
      rows - (before[name] ?? 0),
    ]);
    return Object.fromEntries(counts.filter(([, rows]) => rows !== 0));
  } finally {
    await run("COMMIT");
  }
}
