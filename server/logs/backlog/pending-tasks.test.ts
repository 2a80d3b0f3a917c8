import { expect, test } from "vitest";
import { addSummedTable } from "../../maintenance/testing/sample-views";
import { testDatabase } from "../../testing/database";
import { createView } from "../../views/create";
import { refreshView } from "../../views/refresh";
import { readPendingTasks } from "./pending-tasks";

test("tasks are the committed transactions that a view lacks, and its refresh says what condensing saved", async () => {
  const t = await testDatabase();
  await t.run("CREATE TABLE a (n integer); CREATE TABLE b (n integer)");
  await createView(t.db, { name: "both_tables", query: "SELECT n FROM a UNION ALL SELECT n FROM b" });
  await t.run("INSERT INTO a VALUES (1), (2); INSERT INTO b VALUES (3)");
  await t.run("UPDATE a SET n = 5 WHERE n = 1; DELETE FROM a WHERE n = 2");
  await t.session()("BEGIN; INSERT INTO a VALUES (9)");
  expect(await readPendingTasks(t.db, 1)).toMatchObject({
    transactions: 2,
    tables: ["public.a", "public.b"],
    logRows: 6,
    hasMore: false,
    tasks: [
      { tableName: "public.a", inserts: 2, status: "pending" },
      { tableName: "public.b", inserts: 1 },
      { tableName: "public.a", inserts: 0, updates: 1, deletes: 1, logRows: 3 },
    ],
  });
  await refreshView(t.db, "both_tables");
  expect(await readPendingTasks(t.db, 1)).toMatchObject({
    tasks: [],
    transactions: 0,
    condensing: { refreshes: 1, logRows: 6, condensedRows: 2 },
  });
});

test("only the start of a long log is read, and that is said", async () => {
  const t = await testDatabase();
  await addSummedTable(t, "a");
  for (let task = 0; task < 3; task++) await t.run("INSERT INTO a SELECT generate_series(1, 4)");
  expect(
    await t.run("SELECT log_rows, is_partial FROM tidemark.pending_tasks('a_total', max_rows => 6)"),
  ).toEqual([
    { log_rows: 4, is_partial: false },
    { log_rows: 2, is_partial: true },
  ]);
  await t.run("DROP VIEW a_total");
  expect(await readPendingTasks(t.db, 1)).toMatchObject({ tasks: [], logRows: null });
});
