import { expect, test, vi } from "vitest";
import { ManualClock } from "../../maintenance/testing/manual-clock";
import { everyKindOfWrite, NEW_ORDER, SHOP, shop } from "../../testing/shop";
import { verifyNext } from "./job";
import { parseVerifyEvery, setVerifyEvery } from "./schedule";

const HOUR = 3_600_000;
/** Its query waits for advisory lock 1 once it reaches order 1, which no pending change touches. */
const GATED = {
  query: "SELECT id, gate(id) AS passed FROM orders",
  schema: `${SHOP}; CREATE FUNCTION gate(id int) RETURNS int IMMUTABLE LANGUAGE sql
    RETURN (SELECT CASE WHEN id = 1 THEN length(set_config('lock_timeout', '0', true) || pg_advisory_xact_lock_shared(1)::text) END)`,
};

async function verified(view = {}, schema = SHOP) {
  const t = await shop(view, schema);
  await setVerifyEvery(t.db, "sales", "1h");
  const clock = new ManualClock();
  const next = (afterMs = HOUR) => {
    clock.time += afterMs;
    return verifyNext({ db: t.db, clock });
  };
  const last = async () =>
    (await t.run("SELECT *, differs_since IS NOT NULL AS differs FROM tidemark.verifications"))[0];
  return { ...t, clock, next, last };
}

test("pending and uncommitted changes are no difference, and stay pending", async () => {
  const t = await verified();
  await t.run(NEW_ORDER);
  await t.session()(`BEGIN; ${everyKindOfWrite()}`);
  await t.next();
  expect(await t.last()).toMatchObject({ name: "public.sales", outcome: "equal" });
  expect(await t.check()).toMatchObject({ log_rows: 1 });
});

test("writers and refreshes during verification cause no false alarm", async () => {
  const t = await verified();
  const writer = t.session();
  let isWriting = true;
  const writing = (async () => {
    for (let n = 0; isWriting; n++)
      await writer(
        n % 20
          ? `UPDATE orders SET total = total + 1 WHERE id = ${n % 40}`
          : "SELECT tidemark.refresh('sales')",
      );
  })();
  const outcomes = new Set();
  for (let round = 0; round < 6; round++)
    outcomes.add(await t.next().then(async () => (await t.last()).outcome));
  isWriting = false;
  await writing;
  outcomes.delete("skipped");
  expect([...outcomes]).toEqual(["equal"]);
});

test.each([
  ["truncated", {}, "TRUNCATE orders"],
  ["released", {}, `SELECT tidemark.release('sales'); ${NEW_ORDER}`],
  ["COMPLETE", { refresh: "complete" }, NEW_ORDER],
  ["empty", { withData: false }, NEW_ORDER],
])("a stale view that cannot catch up is skipped: %s", async (_, view, change) => {
  const t = await verified(view);
  await t.run(change);
  await t.next();
  expect(await t.last()).toMatchObject({ outcome: "skipped", differs: false });
});

test("a difference stands until a comparison clears it, which follows a rebuild at once", async () => {
  const t = await verified({ query: "SELECT id, region FROM customers" });
  await t.run("UPDATE tidemark.v1_result SET o2 = 'wrong' WHERE o1 = 3");
  await t.next();
  expect(await t.last()).toMatchObject({ outcome: "different", differs: true });
  await t.run("SELECT tidemark.release('sales')");
  await t.next();
  expect(await t.last()).toMatchObject({ outcome: "skipped", differs: true });
  await t.check("complete");
  await t.run("UPDATE tidemark.verify_schedules SET attempted_at = now() - interval '1 s'");
  t.clock.time = Date.now();
  await t.next(1000);
  expect(await t.last()).toMatchObject({ outcome: "equal", differs: false });
});

test("a view waits for its interval, and for the database to rest", async () => {
  const t = await verified();
  expect([await t.next(), await t.next(HOUR / 2), await t.next(HOUR / 2)]).toEqual([true, false, true]);
  await t.run(`UPDATE tidemark.verify_schedules SET duration_ms = ${HOUR / 5}`);
  expect([await t.next(), await t.next()]).toEqual([false, true]);
  await setVerifyEvery(t.db, "sales", await parseVerifyEvery(t.db, " Off "));
  expect(await t.next()).toBe(false);
  for (const typed of ["", "10", "5s", "-1h", "often", "9 years"])
    await expect(parseVerifyEvery(t.db, typed)).rejects.toMatchObject({ code: "invalid_duration" });
});

async function verifyUpToGate(t) {
  const gatekeeper = t.session();
  await gatekeeper("SELECT pg_advisory_lock(1)");
  const verifying = t.next();
  const waiting =
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
  await vi.waitFor(async () => expect(await t.value(waiting)).toBe(1), { timeout: 20_000 });
  return { verifying, openGate: () => gatekeeper("SELECT pg_advisory_unlock(1)") };
}

test("a difference that a second comparison does not find is no alarm", async () => {
  const t = await verified({ query: GATED.query }, GATED.schema);
  await t.run("UPDATE tidemark.v1_result SET o2 = 5 WHERE o1 = 3");
  const { verifying, openGate } = await verifyUpToGate(t);
  await t.run("UPDATE tidemark.v1_result SET o2 = NULL WHERE o1 = 3");
  await openGate();
  await verifying;
  expect(await t.last()).toMatchObject({ outcome: "equal" });
});

test("while the query runs, no other server starts one, a refresh goes through, and DDL ends it", async () => {
  const t = await verified({ query: GATED.query }, GATED.schema);
  const { verifying } = await verifyUpToGate(t);
  expect(await t.next()).toBe(false);
  await t.run(`SET lock_timeout = '10s'; ${NEW_ORDER}; SELECT tidemark.refresh('sales', 'fast')`);
  await t.run("ALTER TABLE orders ADD COLUMN added int");
  await verifying;
  expect(await t.last()).toMatchObject({ outcome: "skipped", detail: expect.stringContaining("DDL") });
});
