import { expect, test } from "vitest";
import { insertOrders, type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { expectEqualsQuery } from "../../testing/views";

async function stamped(): Promise<LoggedOrders> {
  const t = await loggedOrders([]);
  await t.addView("totals", { log: "timestamp" });
  await t.addView("other");
  return t;
}

/** The rows of each stamp, oldest first, with the unstamped ones last. */
const stampCounts = (t: LoggedOrders): Promise<unknown> =>
  t.value(`
    SELECT array_agg(n ORDER BY stamp NULLS LAST) FROM (
      SELECT CASE WHEN xid::text::bigint < tidemark.stamp('epoch', true) THEN xid END AS stamp, count(*)::integer AS n
      FROM tidemark.log_1 GROUP BY 1) AS stamps`);

test("rows arrive unstamped, and the first refresh that sees one stamps it, once", async () => {
  const t = await stamped();
  const slow = t.session();
  await slow(`BEGIN; ${insertOrders(1)}`);
  await t.consume(2);
  await slow("COMMIT");
  expect(await stampCounts(t)).toEqual([2, 1]);
  await t.insert(3);
  await t.refresh("other");
  await t.insert(5);
  expect([await stampCounts(t), (await t.log()).kind]).toEqual([[2, 4, 5], "timestamp"]);
  expect([await t.refresh("totals"), await t.isRight("totals")]).toEqual(["fast", true]);
});

test("a row that commits in the middle of a refresh is left unstamped for the next", async () => {
  const t = await stamped();
  await t.run(`
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
    CREATE TRIGGER hold AFTER UPDATE OF last_stamp ON tidemark.mlogs EXECUTE FUNCTION hold();
    SELECT pg_advisory_lock(1)`);
  await t.insert(2);
  const refreshing = t.session()("SELECT tidemark.refresh('totals')");
  const waiting =
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
  await expect.poll(() => t.value(waiting), { timeout: 30_000 }).toBe(1);
  await t.insert(3);
  await t.run("SELECT pg_advisory_unlock(1)");
  await refreshing;

  expect(await stampCounts(t)).toEqual([2, 3]);
  expect([await t.refresh("totals"), await t.isRight("totals")]).toEqual(["fast", true]);
});

test("refreshes that share the log take turns, and hold up no writer", async () => {
  const t = await stamped();
  await t.insert(2);
  const first = t.session();
  await first("BEGIN; SELECT tidemark.refresh('totals')");
  await t.run("SET lock_timeout = '100ms'");
  await t.insert(3);
  await expect(t.refresh("other")).rejects.toMatchObject({ code: "55P03" });
  await first("ROLLBACK");
  expect([await t.refresh("other"), await t.isRight("other")]).toEqual(["fast", true]);
});

test("a purge keeps off the log during a refresh", async () => {
  const t = await stamped();
  await t.consume(2);
  await t.refresh("other");
  const refreshing = t.session();
  await refreshing("BEGIN; SELECT tidemark.refresh('totals')");
  expect(await t.purgeLog()).toBe(0);
  await refreshing("COMMIT");
  expect(await t.purgeLog()).toBe(2);
});

test("a refresh whose snapshot lacks a stamp fails rather than skip its rows", async () => {
  const t = await stamped();
  const late = t.session();
  await late("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM orders");
  await t.consume(2);
  await expect(late("SELECT tidemark.refresh('other')")).rejects.toMatchObject({ code: "40001" });
});

test("a clock that was set back loses no change and repeats none", async () => {
  const t = await stamped();
  await t.run("UPDATE tidemark.mlogs SET last_stamp = now() + interval '1 hour'");
  for (const view of ["totals", "other", "totals", "totals", "other"]) {
    await t.insert(2);
    await t.purgeLog();
    expect([await t.refresh(view), await t.isRight(view)]).toEqual(["fast", true]);
  }
  await t.refresh("totals");
  await t.purgeByHand();
  expect(await t.logRows()).toBe(0);
});

test("changes are logged after a column is renamed, and a TRUNCATE is noticed", async () => {
  const t = await stamped();
  await t.run("ALTER TABLE orders RENAME amount TO n; INSERT INTO orders VALUES (4)");
  expect(await t.refresh("totals")).toBe("fast");
  await t.run("ALTER TABLE orders RENAME n TO amount");
  expect([await t.refresh("totals"), await t.isRight("totals")]).toEqual(["fast", true]);
  await t.run("TRUNCATE orders");
  await expect(t.refresh("totals")).rejects.toThrow("was truncated");
});

test("a view may join logs of both kinds, but not ask for the kind that a table's log is not", async () => {
  const t = await stamped();
  await t.run("CREATE TABLE labels (amount integer, label text)");
  const query = "SELECT label, count(*) FROM orders LEFT JOIN labels USING (amount) GROUP BY 1";
  await t.addView("joined", { query });
  await t.run(`${insertOrders(4)}; INSERT INTO labels VALUES (1, 'a'), (2, 'a')`);
  expect(await t.refresh("joined")).toBe("fast");
  await expectEqualsQuery(t.run, "joined", query);

  await expect(t.addView("refused", { query, log: "timestamp" })).rejects.toMatchObject({
    cause: { message: expect.stringContaining("public.labels has a commit-scn log already") },
  });
  expect(await t.value("SELECT string_agg(kind, ' ' ORDER BY id) FROM tidemark.logs")).toBe(
    "timestamp commit-scn",
  );
});
