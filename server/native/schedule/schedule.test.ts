import { expect, test } from "vitest";
import { closeGate, OPEN_GATE, reachGate, scene } from "../../maintenance/testing/scheduler";
import { expectEqualsQuery } from "../../testing/views";
import { alterView } from "../../views/alter";
import { createView } from "../../views/create";
import { dropView } from "../../views/drop";
import { refreshView } from "../../views/refresh";
import { lesserRole, SOME_WRITES, schemaDump, TOTALS, withTotals } from "../testing/estate";
import { enrolIfNative } from "./enrol";
import { scheduleNativeView } from "./schedule";

const RUNS_HAVE_COME =
  "UPDATE tidemark.mviews SET next_run_at = now() - interval '1 min' WHERE cron IS NOT NULL";

test("scheduled views go in dependency order, concurrently where they can, and are not changed", async () => {
  const database = await withTotals();
  const { db, run } = database;
  await run(
    "CREATE VIEW between_them AS TABLE totals; CREATE MATERIALIZED VIEW whole AS SELECT sum(total) FROM between_them",
  );
  const before = await schemaDump(database, "-N", "tidemark");
  for (const name of ["whole", "totals"]) await scheduleNativeView(db, name, { cron: "@yearly" });
  await run(`${SOME_WRITES} ${RUNS_HAVE_COME}`);
  const { start, pass, history, view } = await scene({}, database);
  expect(await view("totals")).toMatchObject({ state: "unknown" });
  await start();
  await pass(3);

  expect(await history()).toBe("totals whole");
  await expectEqualsQuery(run, "whole", "SELECT sum(amount) FROM orders");
  expect(
    await run("SELECT reason, rows_added, rows_removed FROM tidemark.refresh_stats ORDER BY id"),
  ).toEqual([
    { reason: expect.stringContaining("refreshed concurrently"), rows_added: 4, rows_removed: 3 },
    { reason: expect.stringContaining("no unique index"), rows_added: 1, rows_removed: 1 },
  ]);
  await dropView(db, "whole");
  expect(await schemaDump(database, "-N", "tidemark")).toBe(before);
});

test("a waiting reader does not cancel a plain refresh, and a reader's schedule does not cause one", async () => {
  const database = await withTotals();
  const { db, run, value, session } = database;
  await run(`CREATE FUNCTION gate() RETURNS int LANGUAGE plpgsql SET lock_timeout = 0
      AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN 1; END';
    CREATE MATERIALIZED VIEW gated AS SELECT gate()`);
  await scheduleNativeView(db, "gated", { cron: "@yearly" });
  await enrolIfNative(db, "totals");
  await createView(db, { name: "above", query: "TABLE totals", cron: "@yearly" });
  await run(
    `UPDATE tidemark.mview_states SET last_refresh_at = last_refresh_at - interval '1 hour'; ${RUNS_HAVE_COME}`,
  );
  const gate = await closeGate(database);
  const { start, pass, history } = await scene({}, database);
  await start();
  await reachGate(database);
  const reading = session()("TABLE gated");
  const waitedLong = `SELECT count(*) FROM pg_locks
    WHERE relation = 'gated'::regclass AND waitstart < clock_timestamp() - interval '500 ms'`;
  await expect.poll(() => value(waitedLong), { timeout: 10_000 }).toBe(1);
  await gate(OPEN_GATE);
  await reading;
  await pass(2);
  expect((await history()).split(" ").sort()).toEqual(["above", "gated"]);
});

test("a refresh runs as the view's owner, under the search path it was enrolled with, and follows a rename", async () => {
  const database = await withTotals();
  const { db, run, value, session } = database;
  const owner = await lesserRole(database);
  await run(`GRANT SELECT ON orders TO ${owner}`);
  await session(owner)(`
    CREATE FUNCTION seen() RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN current_user || (SELECT count(*) FROM orders); END';
    CREATE MATERIALIZED VIEW who AS SELECT seen() WITH NO DATA`);
  await enrolIfNative(db, "who");
  await run("ALTER MATERIALIZED VIEW who RENAME TO whom");
  await run("BEGIN; SET LOCAL TimeZone = 'Asia/Tokyo'; SELECT tidemark.refresh('whom')");
  expect(await value("SHOW TimeZone")).toBe("Asia/Tokyo");
  await run("COMMIT");
  expect(await value("TABLE whom")).toBe(`${owner}30`);

  await expect(refreshView(db, "whom", { method: "fast" })).rejects.toThrow();
  await expect(alterView(db, "whom", { refresh: "fast" })).rejects.toMatchObject({ code: "not_maintained" });
  await run(`DROP MATERIALIZED VIEW whom; CREATE MATERIALIZED VIEW whom AS ${TOTALS}`);
  expect(await run("SELECT state FROM tidemark.views")).toEqual([{ state: "unusable" }]);
});
