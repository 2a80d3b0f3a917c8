import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { settings } from "../catalog/schema/settings";
import { commitAtOnce } from "../logs/purge/commit-at-once";
import { testDatabase } from "../testing/database";
import { throughPgBouncer } from "../testing/pgbouncer";
import { actingAs } from "./acting-as";
import { connect, disconnect, queryRow } from "./connect";

const WHO = "current_setting('tidemark.actor', true) || ' from ' || current_setting('tidemark.source', true)";
const who = sql.raw(`SELECT ${WHO} AS who`);

test.each(["start", "O'Brien \\ 李 $1; --"])("%s is named in every kind of transaction", async (name) => {
  const db = actingAs((await testDatabase()).db, name);
  const expected = { who: `${name} from dashboard` };
  expect(await queryRow(db, who)).toEqual(expected);
  expect(await db.select({ who: sql.raw(WHO) }).from(settings)).toEqual([expected]);
  expect(await db.transaction((tx) => queryRow(tx, who), { isolationLevel: "repeatable read" })).toEqual(
    expected,
  );
  expect(await commitAtOnce(db, `SELECT ${WHO} AS who, tidemark.commits_at_once() AS "atOnce"`)).toEqual({
    ...expected,
    atOnce: true,
  });
});

test.each([
  ["a pool", async (url) => url],
  ["PgBouncer", throughPgBouncer],
])("people who share %s keep their own names, and leave none on it", async (_, route) => {
  const db = connect(await route((await testDatabase()).url));
  onTestFinished(() => disconnect(db));
  const names = Array.from({ length: 30 }, (_, index) => `person ${index}`);
  const seen = await Promise.all(names.map((name) => queryRow(actingAs(db, name), who)));
  expect(seen).toEqual(names.map((name) => ({ who: `${name} from dashboard` })));
  await expect(actingAs(db, "failing").execute(sql`SELECT 1 / 0`)).rejects.toThrow();
  const after = sql`SELECT coalesce(current_setting('tidemark.actor', true), '') AS actor, 1::bigint AS parsed`;
  for (const row of await Promise.all(names.map(() => queryRow(db, after)))) {
    expect(row).toEqual({ actor: "", parsed: 1 });
  }
});
