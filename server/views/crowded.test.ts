import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { setupTransaction } from "../catalog/setup-transaction";
import { readQuery } from "../compiler/syntax/read-query";
import { queryRow, queryRows } from "../database/connect";
import { SALES, shop } from "../testing/shop";
import { register } from "./create";
import { removeView } from "./drop";
import { explainQuery } from "./explain";
import { findView } from "./find";
import { callRefresh } from "./refresh";

const CROWD = 500;

/** Tables, and in Tidemark's schema the kinds of object that other views would have. */
const addCrowd = (first) => `DO $$ BEGIN FOR n IN ${first}..${first + CROWD - 1} LOOP
  EXECUTE format('CREATE TABLE t%1$s (a int); CREATE VIEW tidemark.v%1$s_definition AS TABLE t%1$s;
                  CREATE FUNCTION tidemark.v%1$s_step() RETURNS int RETURN 1', n);
  END LOOP; END $$; ANALYZE pg_class, pg_proc, pg_depend, pg_rewrite, pg_attribute, pg_type`;

/** The rows read from each of PostgreSQL's catalogs in the life of one view. */
function catalogReads(db) {
  return setupTransaction(db, async (tx) => {
    const soFar = () =>
      queryRows(
        tx,
        sql`SELECT relname, seq_tup_read + idx_tup_fetch AS rows FROM pg_stat_xact_sys_tables
                        WHERE relname IN ('pg_class', 'pg_proc', 'pg_depend', 'pg_rewrite', 'pg_attribute', 'pg_type') ORDER BY 1`,
      );
    const before = await soFar();
    await explainQuery(tx, SALES);
    await register(tx, { name: "brief", query: SALES, realTime: true }, await readQuery(SALES));
    const view = await findView(tx, "brief");
    await callRefresh(tx, view, {});
    await removeView(tx, view.id);
    return (await soFar()).map(({ relname, rows }, index) => ({ relname, rows: rows - before[index].rows }));
  });
}

test("explain, create, a first refresh and drop read no more of a catalog that is twice as full", async () => {
  const { db, run } = await shop();
  await run(addCrowd(1000));
  const before = await catalogReads(db);
  await run(addCrowd(2000));
  const after = await catalogReads(db);
  expect(after.filter(({ rows }, index) => rows >= before[index].rows + CROWD)).toEqual([]);
});

test("a view is set up without JIT, which would take longer than all the rest", async () => {
  const { db } = await shop();
  expect(await setupTransaction(db, (tx) => queryRow(tx, sql`SHOW jit`))).toEqual({ jit: "off" });
});
