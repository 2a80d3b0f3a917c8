import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { expectEqualsQuery, refreshAndCompare } from "../../testing/views";
import { rowsReadBy } from "../../workloads/scaling/rows-read";
import { createView } from "../create";

const CASE_BLIND =
  "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)";
const LONG_TEXT = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 2000) n)";

test.each([
  {
    name: "partly NULL keys form one group",
    table: "a int, b int",
    query: "SELECT a, b, count(*), max(a) FROM t GROUP BY 1, 2",
    changes: [
      "INSERT INTO t VALUES (1, NULL), (NULL, 1), (NULL, NULL)",
      "INSERT INTO t TABLE t",
      "DELETE FROM t WHERE a = 1",
    ],
  },
  {
    name: "a sum whose last value leaves is NULL",
    table: "a int",
    query: "SELECT count(*), sum(a), avg(a) FROM t",
    changes: ["INSERT INTO t VALUES (1), (NULL)", "DELETE FROM t WHERE a = 1", "DELETE FROM t"],
  },
  {
    name: "equal values that differ are told apart",
    setUp: CASE_BLIND,
    table: "a numeric, b text COLLATE blind, c interval",
    query: "SELECT a, b, c FROM t",
    changes: [
      "INSERT INTO t VALUES (1.0, 'a', '1 day'), (1.0, 'a', '1 day')",
      "UPDATE t SET a = 1.00",
      "UPDATE t SET b = 'A'",
      "UPDATE t SET c = '24 hours'",
    ],
  },
  {
    name: "a group shows a key that one of its rows still has",
    setUp: CASE_BLIND,
    table: "id int, a numeric, b text COLLATE blind",
    query: "SELECT a, b, count(*), max(b) FROM t GROUP BY 1, 2",
    changes: [
      "INSERT INTO t VALUES (1, 1.0, 'a')",
      "INSERT INTO t VALUES (2, 1.00, 'A'); DELETE FROM t WHERE id = 1",
    ],
  },
  {
    name: "a variance has PostgreSQL's digits, whatever has come and gone",
    table: "id int, a bigint, n numeric",
    query: `SELECT stddev(a), variance(a), stddev_pop(n), var_pop(n), stddev_samp(n) FROM t`,
    changes: [
      "INSERT INTO t VALUES (0, 7, 1.5)",
      "INSERT INTO t VALUES (0, 7, 1.50), (0, NULL, NULL)",
      "INSERT INTO t VALUES (0, 9, 2)",
      ...["1e30", "1e-30", "0.001", "'NaN'", "'-Infinity'"].flatMap((value) => [
        `INSERT INTO t VALUES (1, 9223372036854775807, ${value})`,
        "DELETE FROM t WHERE id = 1",
      ]),
      "DELETE FROM t",
    ],
  },
  {
    name: "a standard deviation has PostgreSQL's digits at every magnitude",
    table: "k int, n numeric",
    query: "SELECT k, stddev(n), stddev_pop(n::bigint) FROM t GROUP BY 1",
    changes: [1, 2, 3].map(
      (round) =>
        `INSERT INTO t SELECT k, round(hashint4(k * 3 + ${round}) * 10.0 ^ (k % 20 - 12), k % 7) FROM generate_series(1, 2000) k`,
    ),
  },
  {
    name: "nor do floats leave a residue in a large group",
    table: "id int, f float8",
    query: "SELECT sum(f), avg(f) FROM t",
    changes: [
      "INSERT INTO t SELECT 0, n / 4.0 FROM generate_series(1, 3000) n",
      "DELETE FROM t WHERE f < 10",
      ...["1e30", "-1e30", "'NaN'", "'Infinity'"].flatMap((value) => [
        `INSERT INTO t VALUES (1, ${value})`,
        "DELETE FROM t WHERE id = 1",
      ]),
      "INSERT INTO t VALUES (1, 0.1); DELETE FROM t WHERE id = 1; UPDATE t SET f = 0",
    ],
  },
  {
    name: "XML that differs only in its declaration is told apart",
    table: "x xml",
    query: "SELECT x::text, (ARRAY[x])[1]::text AS first FROM t",
    changes: [
      "INSERT INTO t VALUES ('<a/>')",
      `UPDATE t SET x = '<?xml version="1.0" encoding="UTF-8"?><a/>'`,
    ],
  },
  {
    name: "the average of negative zeros is zero",
    table: "f float8, r float4",
    query: "SELECT avg(f) AS f, avg(r) AS r, sum(f) FROM t",
    changes: ["INSERT INTO t VALUES ('-0', '-0')", "INSERT INTO t TABLE t"],
  },
  {
    name: "floats and special values leave no residue",
    table: "id int, f float8, n numeric",
    query: "SELECT sum(f) AS f, avg(f), sum(n) AS n FROM t",
    changes: [
      "INSERT INTO t VALUES (0, 1, 1)",
      ...["1e20", "'NaN'", "'Infinity'"].flatMap((value) => [
        `INSERT INTO t VALUES (1, ${value}, ${value})`,
        "DELETE FROM t WHERE id = 1",
      ]),
    ],
  },
  {
    name: "sums pass the range of their terms",
    table: "a int, b bigint, m money",
    query: "SELECT sum(a) AS a, sum(b) AS b, avg(b), sum(m) AS m FROM t",
    changes: [
      "INSERT INTO t SELECT -2147483648, -9223372036854775808, 1.5 FROM generate_series(1, 3)",
      "DELETE FROM t WHERE ctid = '(0,1)'",
    ],
  },
  {
    name: "types without equality, enums, composites and generated columns pass through",
    setUp: "CREATE TYPE mood AS ENUM ('low', 'high'); CREATE TYPE pair AS (j json, n numeric)",
    table: "id int, j json, x xml, p point, m mood[], c pair, twice int GENERATED ALWAYS AS (id * 2) STORED",
    query: "TABLE t",
    changes: [
      `INSERT INTO t SELECT 1, '{"a": 1}', '<a/>', '(1,2)', '{low}', '({},1.0)' FROM generate_series(1, 2)`,
      `UPDATE t SET j = '{"a":1}', c.n = 1.00 WHERE ctid = '(0,1)'`,
      "UPDATE t SET id = 2, c = (NULL, NULL)",
      "UPDATE t SET c = NULL",
    ],
  },
  {
    name: "a key may be too large for an index",
    table: "a text, b int",
    query: "SELECT a, n, x.b FROM (SELECT a, min(b) AS n FROM t GROUP BY 1) g JOIN t x USING (a)",
    changes: [`INSERT INTO t SELECT ${LONG_TEXT}, generate_series(1, 2)`, "DELETE FROM t WHERE b = 1"],
  },
  {
    name: "a shown domain may gain a constraint",
    setUp: "CREATE DOMAIN amount AS int",
    table: "a amount",
    query: "SELECT a, max(a) FROM t GROUP BY 1",
    changes: ["INSERT INTO t VALUES (1)", "ALTER DOMAIN amount ADD CHECK (VALUE > 0); UPDATE t SET a = 2"],
  },
  {
    name: "totalled columns keep their NULLs, special values and decimals through a join",
    setUp: "CREATE TABLE u AS SELECT n AS k, n AS d, n AS extra FROM generate_series(1, 2) n",
    table: "k int, a int, n numeric",
    query: `SELECT 10 / (d - k + 1) AS ratio, count(*) AS rows, count(a), sum(a) AS a, avg(n), sum(n) AS n, sum(extra)
      FROM t JOIN u USING (k) GROUP BY 1`,
    changes: [
      "INSERT INTO t VALUES (1, 1, 1.5), (1, NULL, 2.250), (1, 3, NULL), (2, NULL, NULL), (2, 5, 'Infinity')",
      "UPDATE t SET a = 4 - a WHERE k = 1; UPDATE u SET extra = extra + 1",
      "UPDATE t SET a = coalesce(a, 7), n = 1.00 WHERE k = 2; DELETE FROM t WHERE n = 2.25",
      "UPDATE u SET d = 1 WHERE k = 2; DELETE FROM t WHERE k = 2; INSERT INTO t VALUES (1, 0, 'NaN')",
      "INSERT INTO t VALUES (2, 1, 'NaN'); DELETE FROM t WHERE k = 2 OR n = 'NaN'",
      "DELETE FROM t",
    ],
  },
  {
    name: "an outer join may make a NOT NULL domain NULL",
    setUp: "CREATE DOMAIN required AS int NOT NULL",
    table: "a required",
    query: "SELECT x.a, y.a AS next FROM t x LEFT JOIN t y ON y.a = x.a + 1",
    changes: ["INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2)", "DELETE FROM t WHERE a = 2"],
  },
  {
    name: "an expression is not run on a row that came and went",
    table: "a int",
    query: "SELECT 10 / a AS ratio FROM t",
    changes: ["INSERT INTO t VALUES (0); UPDATE t SET a = 2"],
  },
  {
    name: "an expression is not run on rows that never coexisted",
    table: "side int, a int",
    query: "SELECT sum(10 / (x.a - y.a)) FROM t x JOIN t y ON y.side = x.side + 1 AND 10 / (x.a - y.a) <> 0",
    changes: ["INSERT INTO t VALUES (1, 1), (2, 2)", "UPDATE t SET a = a + 1", "UPDATE t SET a = 5 - a"],
  },
])("$name", async ({ setUp = "SELECT", table, query, changes }) => {
  const { db, run } = await testDatabase();
  await run(`${setUp}; CREATE TABLE t (${table})`);
  await createView(db, { name: "v", query, refresh: "fast" });
  for (const change of changes) {
    await run(change);
    await refreshAndCompare(run, "v", query);
  }
});

test("the settings of whoever writes or refreshes do not change the answer", async () => {
  const { db, run, session } = await testDatabase();
  const query = `SELECT date_trunc('day', at) AS day, at::date::text AS printed, to_char(at, 'HH24') AS hour, f, count(*)
    FROM t GROUP BY 1, 2, 3, 4`;
  await run("CREATE TABLE t (at timestamptz, f float8)");
  await createView(db, { name: "v", query });
  const abroad = session();
  await abroad(
    "SET TimeZone = 'Pacific/Chatham'; SET DateStyle = German; SET search_path = ''; SET extra_float_digits = -5",
  );
  await abroad(
    "SET standard_conforming_strings = off; SET array_nulls = off; SET quote_all_identifiers = on",
  );
  for (const method of ["fast", "fast", "complete"]) {
    await abroad(
      "INSERT INTO public.t VALUES ('2020-01-01 23:00Z', 0.3), ('2020-01-01 23:00Z', 0.1::float8 + 0.2)",
    );
    await abroad(`SELECT tidemark.refresh('public.v', '${method}')`);
    await expectEqualsQuery(run, "v", query);
  }
});

test("a violated unique index fails the refresh with the key, and not the write", async () => {
  const { db, run, value } = await testDatabase();
  await run("CREATE TABLE t (a int, b int); INSERT INTO t VALUES (1, 1), (2, 2)");
  const query = "SELECT a, sum(b) AS b FROM t GROUP BY 1";
  await createView(db, { name: "v", query, uniqueIndexes: ["b"] });
  await run("UPDATE t SET b = 3 - b");
  await refreshAndCompare(run, "v", query);
  await run("UPDATE t SET b = 7");
  await expect(run("SELECT tidemark.refresh('v')")).rejects.toMatchObject({
    detail: expect.stringContaining("(b)=(7)"),
  });
  expect(await value("SELECT sum(b)::int FROM v")).toBe(3);
  await run("UPDATE t SET b = a");
  await refreshAndCompare(run, "v", query);
});

test("a large group's float sum is not read again for a small change, and does not drift", async () => {
  const { db, run, value } = await testDatabase();
  await run("CREATE TABLE t AS SELECT id, id / 7.0::float8 AS f FROM generate_series(1, 5000) id");
  await createView(db, { name: "v", query: "SELECT sum(f) FROM t", refresh: "fast" });
  const refresh = () => run("SELECT FROM tidemark.refresh('v')");
  const error = "SELECT abs(sum - (SELECT sum(f) FROM t)) / GREATEST(sum, 1e-300) FROM v";
  for (let round = 0; round < 30; round++) {
    await run(`UPDATE t SET f = f * 1.1 WHERE id % 30 = ${round}`);
    expect((await rowsReadBy(run, refresh)).t ?? 0).toBe(0);
  }
  expect(await value(error)).toBeLessThan(1e-13);
  // Each step is small, but together they leave nothing.
  for (let top = 4900; top >= 0; top -= 100) await run(`UPDATE t SET f = 0 WHERE id > ${top}`).then(refresh);
  expect(await value("TABLE v")).toBe(0);
});

test.each([false, true])("a NOT NULL domain may be NULL inside an array; real-time: %s", async (realTime) => {
  const { db, run } = await testDatabase();
  await run(`CREATE DOMAIN known AS int NOT NULL; CREATE TABLE p (g int); CREATE TABLE t (g int, k known);
    INSERT INTO p VALUES (1); INSERT INTO t VALUES (1, 5)`);
  const query = "SELECT g, array_agg(DISTINCT k) FROM p LEFT JOIN t USING (g) GROUP BY 1";
  await createView(db, { name: "v", query, realTime });
  for (const change of [
    "INSERT INTO p VALUES (2)",
    "INSERT INTO t VALUES (1, 6)",
    "DELETE FROM p WHERE g = 2",
  ]) {
    await run(change);
    if (realTime) await expectEqualsQuery(run, "v", query);
    await refreshAndCompare(run, "v", query, "force");
  }
});

test.each([
  "SELECT * FROM (SELECT DISTINCT k, to_tsquery('simple', q) FROM s) d WHERE k < 3",
  "SELECT k, sum(10 / (3 - k)) FROM s GROUP BY k HAVING k < 3",
  "SELECT * FROM (SELECT DISTINCT k, 10 / (3 - k) AS p FROM s) d WHERE k < 3",
  "SELECT k, max(size(q)) FROM s GROUP BY k HAVING k < 3",
  "SELECT k, max(word(q)) FROM s GROUP BY k HAVING k < 3",
  "SELECT k, p FROM (SELECT k, to_tsquery('simple', q) AS p FROM s) s JOIN ks USING (k) WHERE is_on",
  "SELECT k, p FROM ks JOIN (SELECT *, 10 / (3 - k) AS p FROM s) s USING (k) WHERE is_on OR q = 'cat'",
])("an error of any kind on a row that the query does not reach fails nothing: %s", async (query) => {
  const { db, run } = await testDatabase();
  await run(`CREATE TABLE s (k int PRIMARY KEY, q text); INSERT INTO s VALUES (1, 'cat');
    CREATE TABLE ks (k int PRIMARY KEY, is_on boolean); INSERT INTO ks VALUES (1, true), (3, false);
    CREATE FUNCTION size(q text) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN CASE q WHEN 'cat' THEN RETURN 1; END CASE; END $$;
    CREATE FUNCTION word(q text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN ASSERT q !~ ' '; RETURN q; END $$`);
  await createView(db, { name: "v", query, realTime: true });
  for (const change of ["INSERT INTO s VALUES (3, 'two words')", "DELETE FROM s WHERE k = 3"]) {
    await run(change);
    await expectEqualsQuery(run, "v", query);
    await refreshAndCompare(run, "v", query, "force");
  }
});

test("text is read as the view's creator read it, whoever refreshes", async () => {
  const { db, run, session } = await testDatabase();
  await run("CREATE TABLE t (at text, list text, x text)");
  const query = "SELECT at::timestamptz, list::text[], x::xml FROM t";
  await createView(db, { name: "v", query });
  await run("INSERT INTO t VALUES ('2020-01-01 10:00 IST', '{a,NULL}', 'words')");
  await session()(`SET timezone_abbreviations = 'India'; SET array_nulls = off; SET xmloption = document;
    SELECT FROM tidemark.refresh('v', 'fast')`);
  await expectEqualsQuery(run, "v", query);
});

test("a group that HAVING hides does not keep a domain from becoming NOT NULL", async () => {
  const { db, run } = await testDatabase();
  await run(
    "CREATE DOMAIN email AS text; CREATE TABLE t (e email); INSERT INTO t VALUES ('a'), ('a'), ('b')",
  );
  const query = "SELECT e, count(*) FROM t GROUP BY e HAVING count(*) > 1";
  await createView(db, { name: "v", query });
  await run("INSERT INTO t VALUES ('c')");
  await refreshAndCompare(run, "v", query);
  await run("ALTER DOMAIN email SET NOT NULL; INSERT INTO t VALUES ('b'), ('d')");
  await refreshAndCompare(run, "v", query);
});
