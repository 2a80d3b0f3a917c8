import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { startTestCluster } from "../../testing/cluster";
import { testDatabase } from "../../testing/database";
import { addLag, addSummedTable } from "../testing/sample-views";
import { scene } from "../testing/scheduler";
import { RecentReads } from "./recent-reads";

test("a view counts as read when somebody other than its refresh has scanned it", async () => {
  const t = await testDatabase();
  for (const name of ["read", "unread"]) await addSummedTable(t, name);
  await t.run("INSERT INTO unread VALUES (1); SELECT tidemark.refresh('unread_total'); TABLE read_total");
  await t.run("SELECT pg_stat_force_next_flush()");
  const reads = new RecentReads();
  expect(await reads.among(t.db, [1, 2], 0)).toEqual(new Set([1]));
  expect(await reads.among(t.db, [1, 2], 3_600_000)).toEqual(new Set());
});
