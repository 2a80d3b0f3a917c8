import { expect, test } from "vitest";
import { MOST_ROWS_COUNTED } from "../../catalog/reads/format";
import { READS, runRead } from "../../catalog/reads/registry";
import { insertOrders, type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { refreshView } from "../../views/refresh";
import { rotateStones } from "../purge/step";

async function view(t: LoggedOrders, name = "totals"): Promise<Record<string, unknown> | undefined> {
  const rows = await t.run(
    `SELECT *, extract(epoch FROM lag)::float8 AS seconds FROM tidemark.views WHERE name = 'public.${name}'`,
  );
  return rows[0];
}

const lagIsAgeOfOldestRow = (t: LoggedOrders): Promise<unknown> =>
  t.value("SELECT lag = statement_timestamp() - (SELECT min(at) FROM tidemark.log_1) FROM tidemark.views");

test("a view with nothing pending is fresh and has no lag, however long ago it was refreshed", async () => {
  const t = await loggedOrders();
  await t.insert(3);
  await t.refresh("totals");
  await t.run("UPDATE tidemark.mview_states SET last_refresh_at = now() - interval '1 day'");
  await t.session()(`BEGIN; ${insertOrders(1)}`);
  expect(await view(t)).toMatchObject({ state: "fresh", state_reason: null, seconds: 0, pending_rows: 0 });
});

test("lag is the age of the oldest change that the view lacks", async () => {
  const t = await loggedOrders();
  await t.insert(3);
  await t.run("UPDATE orders SET amount = 9 WHERE amount = 1");
  expect(await view(t)).toMatchObject({ state: "stale", pending_rows: 5 });
  expect(await lagIsAgeOfOldestRow(t)).toBe(true);
});

test("a transaction with an early id that writes late does not hide older changes", async () => {
  const t = await loggedOrders();
  const batchJob = t.session();
  await batchJob("BEGIN; SELECT pg_current_xact_id()");
  await t.insert(1);
  await batchJob(`${insertOrders(5000)}; COMMIT`);
  expect(await lagIsAgeOfOldestRow(t)).toBe(true);
});

test("a view that reads no log is unknown, and lags by the time since its refresh", async () => {
  const t = await loggedOrders([]);
  await t.addView("totals", { refresh: "complete" });
  expect(await view(t)).toMatchObject({ state: "unknown", pending_rows: null });
  expect(await t.value("SELECT lag = statement_timestamp() - last_refresh_at FROM tidemark.views")).toBe(
    true,
  );
});

test.each([
  "SELECT count(*) FROM orders WHERE amount > extract(year FROM now())",
  "SELECT count(*) FROM native",
])("a view is stale when only time has passed, if it is %s", async (query) => {
  const t = await loggedOrders([]);
  await t.run("CREATE MATERIALIZED VIEW native AS TABLE orders");
  await t.addView("totals", { query });
  expect(await view(t)).toMatchObject({ state: "stale", state_reason: expect.stringContaining("clock") });
  expect(await t.value("SELECT lag = statement_timestamp() - last_refresh_at FROM tidemark.views")).toBe(
    true,
  );
});

test("a view that was never refreshed needs a complete refresh and has no lag", async () => {
  const t = await loggedOrders([]);
  await t.addView("totals", { withData: false });
  expect(await view(t)).toMatchObject({ state: "needs complete refresh", lag: null, last_refresh_scn: null });
});

test.each([
  ["TRUNCATE orders", "needs complete refresh", /truncated/],
  ["ALTER TABLE orders DISABLE TRIGGER USER", "needs complete refresh", /trigger/],
  ["DROP VIEW totals", "unusable", /dropped by hand/],
  ["DROP TABLE orders CASCADE", "unusable", /dropped by hand/],
])("after %s a view's state is %s", async (change, state, reason) => {
  const t = await loggedOrders();
  await t.run(change);
  expect(await view(t)).toMatchObject({ state, state_reason: expect.stringMatching(reason) });
});

test("a view shows its own retention period, or the default that it inherits", async () => {
  const t = await loggedOrders(["totals", "other"]);
  await t.run("SELECT tidemark.set_retention('other', 7)");
  expect(await view(t)).toMatchObject({ retention_period: 31, retention_inherited: true });
  expect(await view(t, "other")).toMatchObject({ retention_period: 7, retention_inherited: false });
});

test("reading works read-only, assigns no transaction id and keeps no lock on a stone", async () => {
  const t = await loggedOrders();
  await t.insert(3);
  await t.run("BEGIN READ ONLY");
  expect(await t.run("SELECT * FROM tidemark.logs, tidemark.views")).toMatchObject([
    { row_count: 3, pending_rows: 3 },
  ]);
  expect(await t.value("SELECT pg_current_xact_id_if_assigned()")).toBeNull();
  const held =
    "SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND relation::regclass::text ~ 'stone_'";
  expect(await t.value(held)).toBe(0);
});

test("a locked stone holds up no reading, and does not pass for an empty one", async () => {
  const t = await loggedOrders();
  await t.insert(3);
  await t.session()("BEGIN; LOCK tidemark.log_1_stone_0");
  expect(await t.log()).toMatchObject({ held_by: "public.totals" });
  expect(await view(t)).toMatchObject({ state: "stale" });
  expect(await rotateStones(t.db, 1, true)).toBe("idle");
});

test("a query pays only for the columns and rows that it selects", async () => {
  const t = await loggedOrders(["totals", "other", "third", "fourth"]);
  const tracked = t.session("postgres");
  const calls = async (query: string): Promise<unknown> => {
    await tracked("SELECT pg_stat_force_next_flush()");
    await tracked(`BEGIN; SET LOCAL track_functions = 'all'; ${query}`);
    const rows = await tracked(`SELECT funcname || ' ' || calls AS call FROM pg_stat_xact_user_functions
                                WHERE funcname IN ('log_backlog', 'inspect_view', 'pending_rows', 'count_log', 'watermark') AND calls > 0
                                ORDER BY funcname`);
    await tracked("ROLLBACK");
    return rows.map((row) => row.call);
  };

  expect(await calls("SELECT name, last_refresh_scn FROM tidemark.views")).toEqual([]);
  expect(await calls("SELECT table_name, bytes FROM tidemark.logs")).toEqual([]);
  expect(await calls("SELECT state, lag FROM tidemark.views WHERE name = 'public.other'")).toEqual([
    "inspect_view 1",
    "log_backlog 1",
  ]);
  // Once for the first view, and once for all the rest.
  expect(await calls("SELECT state, lag FROM tidemark.views")).toEqual(["inspect_view 2", "log_backlog 2"]);
});

test("views of one log each have their own state and lag, whether read alone or together", async () => {
  const t = await loggedOrders(["totals", "early", "late", "fresh"]);
  for (const [change, name] of [
    ["TRUNCATE orders", "early"],
    [insertOrders(2), "late"],
    [insertOrders(3), "fresh"],
  ] as const) {
    await t.run(change);
    await refreshView(t.db, name, { method: "force" });
  }
  const columns = "state, pending_rows, (statement_timestamp() - lag)::text AS since";
  const together = await t.run(`SELECT ${columns} FROM tidemark.views ORDER BY id`);
  expect(together.map((row) => `${row.state} ${row.pending_rows}`)).toEqual([
    "needs complete refresh 6",
    "stale 5",
    "stale 3",
    "fresh 0",
  ]);
  for (const id of [1, 2, 3]) {
    expect(await t.run(`SELECT ${columns} FROM tidemark.views WHERE id = ${id}`)).toEqual([together[id - 1]]);
  }
  expect(
    await t.value("SELECT array_agg(row_count::integer ORDER BY view_id) FROM tidemark.all_pending_rows()"),
  ).toEqual([6, 5, 3]);
});

test("an on-demand view is unusable from a refresh that its data fails until one that succeeds", async () => {
  const t = await loggedOrders([]);
  await t.addView("totals", { query: "SELECT 1 / (amount - 1) AS n FROM orders", targetLag: null });
  await t.insert(1);
  await expect(refreshView(t.db, "totals")).rejects.toThrow();
  expect(await view(t)).toMatchObject({
    state: "unusable",
    state_reason: expect.stringContaining("division by zero"),
  });
  await t.run("DELETE FROM orders");
  await t.refresh("totals");
  expect(await view(t)).toMatchObject({ state: "fresh" });
});

test("a page counts pending rows exactly below 10,000 and closely above, and SQL counts them exactly", async () => {
  const t = await loggedOrders();
  const shown = async () => (await runRead(t.db, READS.view, { id: 1 })).pendingRows;
  await t.insert(MOST_ROWS_COUNTED - 1);
  expect(await shown()).toBe(MOST_ROWS_COUNTED - 1);
  await t.insert(20_002);
  expect(await shown()).toBeCloseTo(30_000, -3);
  expect(await view(t)).toMatchObject({ pending_rows: 30_001 });
});
