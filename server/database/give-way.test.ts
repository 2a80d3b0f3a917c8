import { expect, test } from "vitest";
import { testDatabase } from "../testing/database";
import { expectEqualsQuery } from "../testing/views";
import { createView } from "../views/create";
import { refreshView } from "../views/refresh";
import { replaceView } from "../views/replace/replace";
import { verifyView } from "../views/verify";

const QUERY = "SELECT n FROM t WHERE at_length()";

test("a fill, a refresh and a verification let DDL through, and then start again", async () => {
  const { db, run, value } = await testDatabase();
  await run(`CREATE TABLE t AS SELECT 1 AS n; CREATE SEQUENCE is_slow MINVALUE 0;
    CREATE FUNCTION at_length() RETURNS boolean LANGUAGE plpgsql
    AS $$ BEGIN PERFORM pg_sleep(600 * last_value) FROM public.is_slow; RETURN true; END $$`);
  const sleepers = `SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event = 'PgSleep' AND query !~ 'watch_build'`;
  for (const start of [
    () => createView(db, { name: "v", query: QUERY }),
    () => refreshView(db, "v"),
    () => replaceView(db, { name: "v", query: `${QUERY} AND n > 0` }),
    () => verifyView(db, "v"),
  ]) {
    await run("SELECT setval('is_slow', 1)");
    const working = start();
    await expect.poll(() => value(sleepers), { timeout: 30_000 }).toBe(1);
    await run("SELECT setval('is_slow', 0); ALTER TABLE t DROP IF EXISTS spare, ADD spare int");
    await working;
    await expectEqualsQuery(run, "v", QUERY);
  }
});
