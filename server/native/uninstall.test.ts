import { expect, test } from "vitest";
import { installCatalog } from "../catalog/install";
import { expectEqualsQuery } from "../testing/views";
import { createView } from "../views/create";
import { refreshView } from "../views/refresh";
import { adoptView } from "./adopt/adopt";
import { SOME_WRITES, schemaDump, TOTALS, WAITING_FOR_LOCK, withTotals } from "./testing/estate";
import { uninstall } from "./uninstall";

const KINDS =
  "SELECT string_agg(relkind::text, '' ORDER BY relname) FROM pg_class WHERE relname IN ('gated', 'totals')";

test("a backend killed while it builds leaves Tidemark serving the rest, and a second run finishes", async () => {
  const database = await withTotals({ installed: false });
  const { db, run, value, session } = database;
  await run(`
    CREATE FUNCTION gate() RETURNS int LANGUAGE plpgsql SET lock_timeout = 0
      AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN 1; END';
    CREATE MATERIALIZED VIEW gated AS SELECT sum(total), gate() FROM totals`);
  const before = await schemaDump(database);
  await installCatalog(db);
  await adoptView(db, "totals", { replace: true });
  await adoptView(db, "gated", { replace: true, allowComplete: true });

  const gate = session();
  await gate("SELECT pg_advisory_lock(1)");
  const killed = uninstall(db).catch((error) => error);
  await expect.poll(() => value(WAITING_FOR_LOCK), { timeout: 30_000 }).toBeDefined();
  // The build holds up neither readers nor writers.
  await run(`${SOME_WRITES} TABLE gated; TABLE totals`);
  await run(`SELECT pg_terminate_backend(pid, 10000) FROM (${WAITING_FOR_LOCK}) waiting`);
  expect(await killed).toBeInstanceOf(Error);
  await gate("SELECT pg_advisory_unlock(1)");
  expect(await value(KINDS)).toBe("vm");
  await run("REFRESH MATERIALIZED VIEW totals");
  await refreshView(db, "gated");
  await expectEqualsQuery(run, "gated", "SELECT sum(amount), 1 FROM orders");

  expect((await uninstall(db)).views).toMatchObject([{ name: "public.gated" }]);
  expect(await schemaDump(database)).toBe(before);
});

test("views that Tidemark created become native, and what was dropped by hand is cleared away", async () => {
  const database = await withTotals();
  const { db, run } = database;
  await adoptView(db, "totals");
  await createView(db, { name: "live", query: TOTALS, realTime: true });
  await createView(db, { name: "whole", query: "SELECT sum(total) FROM live", refresh: "fast" });
  await createView(db, { name: "gone", query: "SELECT id FROM orders" });
  await run(`DROP VIEW gone; DROP MATERIALIZED VIEW totals; ${SOME_WRITES}
    CREATE FUNCTION nightly() RETURNS void LANGUAGE plpgsql AS $$ BEGIN PERFORM Tidemark.refresh('whole'); END $$`);

  expect((await uninstall(db)).callers).toEqual(["public.nightly()"]);
  await run("DROP FUNCTION nightly");
  expect(await run("SELECT matviewname FROM pg_matviews ORDER BY 1")).toEqual([
    { matviewname: "live" },
    { matviewname: "whole" },
  ]);
  await expectEqualsQuery(run, "whole", "SELECT sum(amount) FROM orders");
  expect(await schemaDump(database)).not.toMatch(/tidemark/i);
});

test("it refuses, before any change, to take the user's own objects with it", async () => {
  const { db, run, value } = await withTotals();
  await adoptView(db, "totals", { replace: true });
  await run("CREATE VIEW lags AS SELECT name, lag FROM tidemark.views");
  await expect(uninstall(db)).rejects.toThrow(/used by view lags/);
  expect(await value(KINDS)).toBe("v");
});
