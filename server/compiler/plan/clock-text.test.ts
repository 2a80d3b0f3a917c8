import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { refreshAndCompare } from "../../testing/views";
import { createView } from "../../views/create";

const SCHEMA = `CREATE TABLE t (id int, at text, born timestamptz DEFAULT '2020-01-01');
  CREATE DOMAIN moment AS timestamp; CREATE TYPE visit AS (at timestamptz);
  CREATE VIEW parsed AS SELECT id, at::timestamp(6) AS at FROM t;
  INSERT INTO t VALUES (1, '2020-01-01 10:00 America/Yellowknife')`;

test("text such as 'now' that is read as a time makes refreshes complete for as long as a row holds it", async () => {
  const { db, run } = await testDatabase();
  await run(SCHEMA);
  const queries = [
    "SELECT id, at::timestamptz, born::date, born > (now() - interval '1 day')::date AS is_new FROM t",
    "SELECT at::time AS at, count(*) FROM t GROUP BY 1",
    "SELECT max(at::moment), max((ARRAY[at]::timestamptz[])[1]) AS listed FROM t",
    `SELECT id FROM t WHERE format('["%s",)', at)::tstzrange @> born`,
    "SELECT r.at FROM t, jsonb_to_record(jsonb_build_object('at', t.at)) AS r (at timestamptz)",
    "SELECT (json_populate_record(NULL::visit, json_build_object('at', at))).at FROM t",
    "TABLE parsed",
  ];
  for (const [index, query] of queries.entries()) await createView(db, { name: `v${index}`, query });
  for (const [change, method] of [
    ["INSERT INTO t VALUES (2, '2021-02-03 04:05')", "fast"],
    ["INSERT INTO t VALUES (3, ' NOW')", "complete"],
    ["SELECT", "complete"],
    ["DELETE FROM t WHERE id = 3", "complete"],
    ["DELETE FROM t WHERE id = 2", "fast"],
  ]) {
    await run(change);
    for (const [index, query] of queries.entries()) {
      expect(await refreshAndCompare(run, `v${index}`, query, "force"), query).toMatchObject({ method });
    }
  }
});

test("FAST names the cause when a constant is read by the clock", async () => {
  const { db, run } = await testDatabase();
  await run(SCHEMA);
  await createView(db, { name: "v", query: "SELECT id, 'today'::text::date AS day FROM t", refresh: "fast" });
  await expect(run("SELECT tidemark.refresh('v')")).rejects.toThrow("changes with the clock");
});
