import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { diamond, TRANSFER } from "../../testing/diamond";
import { createView } from "../create";
import { refreshView, refreshViews } from "../refresh";

const TOP = `SELECT balance, unseen, turnover, is_synced, data_sync_scn = last_refresh_scn AS is_latest
  FROM top, tidemark.views WHERE name = 'public.top'`;
const REPEATABLE_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ";
const names = (outcomes) => outcomes.map(({ name }) => name.replace("public.", "")).join(" ");

/** Commits a transfer each time that `entries` has been refreshed and `debits` is being. */
async function transferMidway({ run, session, value }, refreshing) {
  const gate = session();
  await gate(
    `BEGIN; LOCK tidemark.v${await value("SELECT tidemark.view_id('debits')")}_result IN SHARE MODE`,
  );
  await run(TRANSFER);
  const done = refreshing();
  const waiting =
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'";
  await expect.poll(() => value(waiting), { timeout: 20_000, interval: 10 }).toBe(1);
  await gate(`${TRANSFER}; COMMIT`);
  await done;
}

test("a view refreshed alone reflects its inputs' moments, and nested refreshes each view of a diamond once", async () => {
  const { db, run, value } = await diamond();
  await run(TRANSFER);
  await refreshView(db, "top");
  expect(await run(TOP)).toMatchObject([{ unseen: -5, is_synced: false, is_latest: false }]);

  expect(names(await refreshViews(db, ["top"], { nested: true }))).toBe("entries debits credits top");
  expect(await run(TOP)).toMatchObject([{ unseen: 0, turnover: 10, is_synced: true, is_latest: true }]);
  expect(await value("SELECT count(DISTINCT data_sync_scn) FROM tidemark.views")).toBe(1);

  await run(`${TRANSFER}; DELETE FROM tidemark.refresh_stats`);
  expect(await value("SELECT tidemark.view_name(view_id) FROM tidemark.refresh('top', nested => true)")).toBe(
    "public.top",
  );
  expect(await run(TOP)).toMatchObject([{ unseen: 0, turnover: 15 }]);
  expect(
    await run(
      "SELECT count(*), count(DISTINCT view_id) AS views, max(method), min(method) FROM tidemark.refresh_stats",
    ),
  ).toEqual([{ count: 4, views: 4, max: "fast", min: "fast" }]);
});

test("a commit in the middle of a nested refresh is left out at REPEATABLE READ, and admitted to at READ COMMITTED", async () => {
  const database = await diamond();
  const refresher = database.session();
  const nested = "SELECT tidemark.refresh('top', nested => true)";
  await transferMidway(database, () => refresher(`${REPEATABLE_READ}; ${nested}; COMMIT`));
  expect(await database.run(TOP)).toMatchObject([{ unseen: 0, turnover: 10, is_synced: true }]);
  await transferMidway(database, () => refresher(nested));
  expect(await database.run(TOP)).toMatchObject([
    { balance: 0, unseen: -5, is_synced: false, is_latest: false },
  ]);
});

test("views refreshed together go upstream first, share a snapshot, and fail together", async () => {
  const { db, run, value } = await diamond();
  await run(TRANSFER);
  expect(names(await refreshViews(db, ["top", "entries", "top"]))).toBe("entries top");
  await expect(run("SELECT tidemark.refresh_together('{top,entries}')")).rejects.toThrow("REPEATABLE READ");
  await run(`${REPEATABLE_READ}; SELECT tidemark.refresh_together('{top,credits,debits,entries}'); COMMIT`);
  expect(await run(TOP)).toMatchObject([{ unseen: 0, turnover: 10, is_synced: true }]);

  await createView(db, { name: "shares", query: "SELECT 100 / amount FROM entries" });
  await run("INSERT INTO ledger VALUES (3, 0)");
  await expect(refreshViews(db, ["shares", "entries"])).rejects.toThrow("public.shares failed");
  expect(await value("SELECT count(*) FROM entries")).toBe(4);
  expect(
    await value("SELECT tidemark.view_name(view_id) FROM tidemark.refresh_stats WHERE NOT success"),
  ).toBe("public.shares");
});

test.each([
  ["commit-scn", "mview_states", ["{a1,b1}", "{b1,a1}"]],
  ["timestamp", "mlogs", ["{a1,b1}", "{b2,a2}"]],
])("overlapping sets in opposite orders do not deadlock on %s logs", async (log, contended, sets) => {
  const { db, run, session, value } = await testDatabase();
  await run("CREATE TABLE a (n int); CREATE TABLE b (n int)");
  for (const name of new Set(sets.join().match(/\w+/g)))
    await createView(db, { name, query: `TABLE ${name[0]}`, log });
  await run(`BEGIN; SELECT FROM tidemark.${contended} FOR UPDATE`);
  // Rolled back, so that the second set waits for the first and is not refused for its older snapshot.
  const refreshing = sets.map((set) =>
    session()(`${REPEATABLE_READ}; SELECT tidemark.refresh_together('${set}'); ROLLBACK`),
  );
  const waiting = `SELECT pg_stat_clear_snapshot(); SELECT count(*) FROM pg_stat_activity
                   WHERE datname = current_database() AND wait_event_type = 'Lock'`;
  await expect.poll(() => value(waiting), { timeout: 20_000, interval: 10 }).toBe(2);
  await run("ROLLBACK");
  await Promise.all(refreshing);
});

test("a table's dependents are all views above it or its partitions, with or without a log", async () => {
  const { db, run, value } = await diamond();
  await run(
    `CREATE TABLE events (n int) PARTITION BY LIST (n); CREATE TABLE ones PARTITION OF events FOR VALUES IN (1)`,
  );
  await createView(db, { name: "whole", query: "TABLE events", refresh: "complete" });
  await createView(db, { name: "part", query: "TABLE ones" });
  await run(`${TRANSFER}; INSERT INTO events VALUES (1)`);
  await run(REPEATABLE_READ);
  const refreshed = (table) =>
    value(
      `SELECT string_agg(tidemark.view_relation(view_id)::text, ' ') FROM tidemark.refresh_dependents('${table}')`,
    );
  expect(await refreshed("credits")).toBe("top");
  expect(await refreshed("ledger")).toBe("entries debits credits top");
  expect(await refreshed("ones")).toBe("whole part");
  expect(await refreshed("events")).toBe("whole part");
  expect(await run(TOP)).toMatchObject([{ turnover: 10, is_synced: true }]);
});
