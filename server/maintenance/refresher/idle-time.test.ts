import { expect, onTestFinished, test } from "vitest";
import { startTestCluster } from "../../testing/cluster";
import { openDatabase, testDatabase } from "../../testing/database";
import { addSummedTable } from "../testing/sample-views";
import { closeGate, OPEN_GATE, reachGate, scene } from "../testing/scheduler";
import { RecentReads } from "./recent-reads";

test("a view counts as read when somebody other than its refresh has scanned it", async () => {
  const t = await testDatabase();
  for (const name of ["read", "unread"]) await addSummedTable(t, name);
  await t.run("INSERT INTO unread VALUES (1); SELECT tidemark.refresh('unread_total')");
  // The statistics may not have heard yet of the scans that filled it, which are taken off all the same.
  await t.run("TABLE read_total;".repeat(20));
  await t.run("SELECT pg_stat_force_next_flush()");
  const reads = new RecentReads();
  expect(await reads.among(t.db, [1, 2], 0)).toEqual(new Set([1]));
  expect(await reads.among(t.db, [1, 2], 3_600_000)).toEqual(new Set());
});

test("a view that is not due is refreshed once the database is idle, and not while another role is at work", async () => {
  // Sessions of every database count, so other tests must be out of sight.
  const cluster = await startTestCluster();
  onTestFinished(cluster.remove);
  const { t, start, pass, history } = await scene({ a: "1 min" }, openDatabase(cluster.url(), "installed"));
  const gate = await closeGate(t);
  const working = t.session("postgres")("SELECT pg_advisory_xact_lock(1)");
  await reachGate(t);
  await start();
  await pass(5);
  expect(await history()).toBe("");
  await gate(OPEN_GATE);
  await working;
  await pass(5);
  expect(await history()).toBe("a_total");
});
