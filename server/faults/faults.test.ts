import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { diagnose } from "../logs/doctor/diagnose";
import { runPurge } from "../logs/purge/run";
import { startPurge } from "../logs/purge/start";
import { startTestCluster, type TestCluster } from "../testing/cluster";
import { openDatabase, testDatabase } from "../testing/database";
import { refreshView } from "../views/refresh";
import { checkLedger, LOGGED_TABLES } from "./purgers";
import { checkRefresh } from "./readers";
import { runFaults } from "./run";
import { createSchema, VIEWS } from "./schema";

const FAULTS = Number(process.env.FAULTS ?? 20);
const SEED = Number(process.env.SEED ?? 1);

let cluster: TestCluster;
beforeAll(async () => {
  cluster = await startTestCluster({ max_prepared_transactions: "10", max_wal_size: "64MB" });
});
afterAll(() => cluster.remove());

async function prepared() {
  const database = await testDatabase({ server: cluster.url() });
  await createSchema(database);
  return database;
}

test(`no write fails and no read is wrong through ${FAULTS} faults, seed ${SEED}`, {
  timeout: 120_000 + 5000 * FAULTS,
}, async ({ annotate }) => {
  const database = await prepared();
  const { violations, counts, longestMs } = await runFaults(cluster, database, SEED, FAULTS);
  await annotate(JSON.stringify({ counts, longestMs }));
  expect(violations).toEqual([]);
  expect(Object.keys(counts)).toEqual(
    expect.arrayContaining(["crash faults", "migrations", "real-time reads", "purge steps", "ledger checks"]),
  );

  const { db, run, value } = openDatabase(cluster.url(), database.name);
  expect(await value("TABLE purged")).toBeGreaterThan(0);
  expect(await value("SELECT count(*) FROM tidemark.rounds"), "the server's rounds").toBeGreaterThan(0);
  await run("SELECT tidemark.discard_build(view_id) FROM tidemark.unfinished_builds()");
  await run("SELECT tidemark.trim_log(id) FROM tidemark.mlogs");
  // A replaced view has a later id than one that reads it, which the second round puts right.
  const views = await run("SELECT name FROM tidemark.views ORDER BY id");
  for (const { name } of [...views, ...views]) await refreshView(db, name);
  for (const { name } of VIEWS) expect(await checkRefresh(run, name)).toBe("fast refreshes");
  for (const [index, table] of LOGGED_TABLES.entries()) {
    await runPurge(db, await startPurge(db, table));
    await checkLedger(run, index + 1);
    expect(await value(`SELECT count(*) FROM tidemark.log_${index + 1}`), table).toBe(0);
  }
  expect(await diagnose(db)).toEqual([]);
});

describe.runIf(process.env.FAULTS)("the test notices when Tidemark", () => {
  test.each([
    [
      "forgets transactions that were still open",
      /wrong read|disagree/,
      "unfinished_xids(p tidemark.log_position) RETURNS xid8[] IMMUTABLE RETURN '{}'::xid8[]",
    ],
    [
      "ignores what its triggers cannot see",
      /wrong read/,
      "position_obstacle(state tidemark.mview_states, fingerprint jsonb, reads_rows boolean) RETURNS text STABLE RETURN NULL::text",
    ],
    [
      "purges without regard to its readers",
      /purged past/,
      `watermark(log_id integer, present tidemark.log_position, without integer DEFAULT NULL)
       RETURNS tidemark.log_position STABLE RETURN present`,
    ],
    [
      "purges without writing the ledger",
      /tickets, \d+ in the log/,
      `write_ledger(log_id integer, trace_id text, purge_scn bigint, row_count bigint, started_at timestamptz)
       RETURNS void LANGUAGE sql AS ''`,
    ],
    [
      "trusts the column names in its triggers",
      /^writer|wrong read/,
      `captured_names(log_id integer, log regclass, open_stone regclass, base regclass, anchors regclass[], attnums smallint[])
       RETURNS text[] IMMUTABLE RETURN (SELECT l.captured_names FROM tidemark.mlogs l WHERE l.id = log_id)`,
    ],
  ])("%s", { timeout: 600_000 }, async (_, violation, replacement) => {
    const database = await prepared();
    await database.run(`CREATE OR REPLACE FUNCTION tidemark.${replacement}`);
    const { violations } = await runFaults(cluster, database, SEED, 200);
    expect(violations).toContainEqual(expect.stringMatching(violation));
  });
});
