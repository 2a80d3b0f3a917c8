import { expect, test } from "vitest";
import { testDatabase } from "../testing/database";
import { explainView } from "../views/explain";
import { rebindView } from "../views/replace/rebind";
import { replaceView } from "../views/replace/replace";
import { verifyView } from "../views/verify";
import { adoptView } from "./adopt/adopt";
import { ejectView, previewEjection } from "./eject";
import { uninstall } from "./uninstall";

const INDEXES = `SELECT string_agg(concat_ws(' ', indexrelid::regclass, substring(pg_get_indexdef(indexrelid) FROM '\\(.*'),
  CASE WHEN indisunique THEN 'unique' END, CASE WHEN indisclustered THEN 'clustered' END), '; ' ORDER BY indexrelid::regclass::text COLLATE "C")
  FROM pg_index WHERE indrelid = 'm'::regclass`;

/** The view `m (c, s, n)`, adopted with --replace after `fittings`. */
async function adopted(fittings: string) {
  const database = await testDatabase();
  await database.run(`CREATE TABLE o (c int, total int, note text); INSERT INTO o VALUES (1, 2, 'a');
    CREATE MATERIALIZED VIEW m AS SELECT c, sum(total) AS s, max(note) AS n FROM o GROUP BY c; ${fittings}`);
  await adoptView(database.db, "m", { replace: true });
  const replace = (columns: string, options = {}) =>
    replaceView(database.db, { name: "m", query: `SELECT ${columns} FROM o GROUP BY c`, ...options });
  return { ...database, replace };
}

test("indexes keep their names through replacements and a rebind, and a new one takes no lost one's", async () => {
  const { db, value, replace } =
    await adopted(`CREATE INDEX by_sum ON m (s); CREATE UNIQUE INDEX m_c_key ON m (c);
    CREATE INDEX m_idx ON m (n); CREATE INDEX last ON m (n, c); ALTER MATERIALIZED VIEW m CLUSTER ON m_c_key`);
  await replace("max(note) AS n, c, count(*) AS k", { indexes: ["k"], uniqueIndexes: ["c"] });
  expect((await replace("c, min(total) AS low")).notes).toEqual([
    "The index on (k) was left out, as there is no column k now.",
    "The index m_idx on (n) was left out, as there is no column n now.",
    "The index last on (n, c) was left out, as there is no column n now.",
  ]);
  await replace("c, min(total) AS low", { indexes: ["low"] });
  await rebindView(db, "m");
  await ejectView(db, "m");
  expect(await value(INDEXES)).toBe("m_c_key (c) unique clustered; m_idx1 (low)");
});

test("an index that does not fit a column's new type is left out by name, unless it is unique", async () => {
  const { db, run, value, replace } = await adopted(
    "CREATE INDEX folded ON m (lower(n)) WHERE c > 0; CREATE UNIQUE INDEX one ON m (upper(n)); CREATE INDEX plain ON m (n)",
  );
  await expect(replace("c, max(total) AS n")).rejects.toMatchObject({
    message:
      "The unique index one on (upper(n)) does not fit the new columns: function upper(integer) does not exist.",
    hint: expect.stringContaining("DROP INDEX tidemark.v1_index2"),
  });
  expect(await value("SELECT n FROM m")).toBe("a");
  await run("DROP INDEX tidemark.v1_index2");
  expect((await replace("c, max(total) AS n")).notes).toEqual([
    expect.stringMatching(
      /^The index folded on \(lower\(n\)\) WHERE .* left out.*function lower\(integer\) does not exist/,
    ),
  ]);
  await ejectView(db, "m");
  expect(await value(INDEXES)).toBe("plain (n)");
});

test("column settings and statistics follow their columns by name, and those that cannot are listed", async () => {
  const { db, run, replace } = await adopted(`
    ALTER MATERIALIZED VIEW m ALTER c SET STATISTICS 500, ALTER s SET STATISTICS 7, ALTER n SET STORAGE EXTERNAL, ALTER n SET (n_distinct = 4);
    CREATE STATISTICS "Kept; FROM" ON c, n FROM m; COMMENT ON STATISTICS "Kept; FROM" IS 'FROM m; too';
    CREATE STATISTICS renamed ON c, s FROM m; CREATE STATISTICS retyped ON lower(n) FROM m`);
  await replace("max(total) AS n, sum(total) AS spent, c");
  await run("ALTER VIEW m RENAME TO later; CREATE TABLE m (c int, n int)");
  const notKept = [
    "SET STATISTICS 7 on column s: there is no such column now",
    expect.stringMatching(/^SET STORAGE EXTERNAL on column n: .*integer/),
    'statistics public.renamed: column "s" does not exist',
    "statistics public.retyped: function lower(integer) does not exist",
  ];
  expect(await previewEjection(db, "later")).toMatchObject({ notKept });
  expect(await ejectView(db, "later")).toMatchObject({ notKept });
  expect(
    await run(`SELECT concat_ws(' ', attname, nullif(attstattarget, -1), substring(attoptions::text FROM 'n_distinct=\\d+')) AS column FROM pg_attribute
               WHERE attrelid = 'later'::regclass AND attnum > 0 ORDER BY attnum`),
  ).toEqual([{ column: "n n_distinct=4" }, { column: "spent" }, { column: "c 500" }]);
  expect(
    await run(
      "SELECT pg_get_statisticsobjdef(oid) AS text, obj_description(oid, 'pg_statistic_ext') AS comment FROM pg_statistic_ext",
    ),
  ).toEqual([{ text: 'CREATE STATISTICS public."Kept; FROM" ON n, c FROM later', comment: "FROM m; too" }]);
});

test("an unbound view is not said to have been dropped", async () => {
  const { db, run } = await adopted("");
  await run("SELECT tidemark.unbind('o')");
  await expect(ejectView(db, "m")).rejects.toThrow("public.m cannot become a native view: it was unbound");
  await expect(uninstall(db)).rejects.toThrow("it was unbound");
  await expect(verifyView(db, "m")).rejects.toThrow("public.m cannot be verified: it was unbound");
  expect((await explainView(db, "m")).reasons).toEqual([expect.stringContaining("it was unbound")]);
});
