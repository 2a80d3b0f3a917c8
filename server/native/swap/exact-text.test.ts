import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { exactText } from "./exact-text";

const QUERIES = [
  "SELECT a FROM t WHERE a BETWEEN 1 AND 2 AND a > 0 AND v <> '日本 ((a) AND'",
  "SELECT a FROM t WHERE a NOT BETWEEN 1 AND 2 OR a = 5",
  "SELECT a FROM t WHERE (a, a) = (1, 2) AND a BETWEEN SYMMETRIC 1 AND 2",
  "SELECT a FROM t WHERE v NOT IN ('a', 'b', NULL) AND v LIKE ANY (ARRAY[v, 'x'])",
  "SELECT a FROM t WHERE v IN (lower('a')::varchar, 'b'::varchar(3), 'c')",
  "SELECT (SELECT 'x') AS s FROM t WHERE EXISTS (SELECT NULL FROM t)",
  "WITH c AS (SELECT 'a' AS x, a, 1.5 AS n FROM t UNION ALL SELECT 'b', -1, NULL::numeric(4, 1)) TABLE c",
];

test("a printed query that would print differently when read back prints the same", async () => {
  const { run, value } = await testDatabase({ installed: false });
  await run("CREATE TABLE t (a int, v varchar(9))");
  const printed = async (query) => {
    await run(`DROP VIEW IF EXISTS v; CREATE VIEW v AS ${query}`);
    return value("SELECT pg_get_viewdef('v')");
  };
  for (const query of QUERIES) {
    const original = await printed(query);
    expect(await printed(original), query).not.toBe(original);
    expect.soft(await printed(await exactText(original))).toBe(original);
  }
});
