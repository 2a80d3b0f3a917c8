import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { BUILD_TIMEOUT_MS, build, PATIENTLY, type Running, start } from "../../cli/testing/cli";
import { startTestCluster } from "../../testing/cluster";
import { openDatabase, runOnce, type TestDatabase, testDatabase } from "../../testing/database";
import { expectEqualsQuery } from "../../testing/views";
import { createView } from "../../views/create";
import { verifyView } from "../../views/verify";
import { AT_GATE, addGate, closeGate, OPEN_GATE, reachGate } from "../testing/scheduler";

beforeAll(() => build("all"), BUILD_TIMEOUT_MS);

const QUERIES = {
  sums: "SELECT n % 7 AS k, sum(n) FROM facts GROUP BY 1",
  pairs: "SELECT a.n FROM facts a JOIN facts b ON b.n = a.n + 1",
  highest: "SELECT max(n) FROM facts",
};
const WRITE = "INSERT INTO facts SELECT generate_series(1, 50); DELETE FROM facts WHERE n % 9 = 0";

async function serve({ url }: TestDatabase): Promise<Running> {
  const server = start(["serve", "--url", url]);
  await server.prints(/sign-in/);
  return server;
}

/** A server that is in the middle of a refresh: it has written to the view, and not committed. */
async function midRefresh(t: TestDatabase) {
  await t.run("CREATE TABLE facts (n integer)");
  for (const [name, query] of Object.entries(QUERIES))
    await createView(t.db, { name, query, targetLag: "1s" });
  await addGate(t, 1);
  const gate = await closeGate(t);
  await t.run(`UPDATE tidemark.mview_states SET last_ms = 60000 WHERE view_id = 1; ${WRITE}`);
  const server = await serve(t);
  await reachGate(t);
  return { server, gate };
}

/** The rows are compared before `verify`, which could make up for a scheduler that had stopped. */
async function expectCarriedOn(t: TestDatabase): Promise<void> {
  await t.run(WRITE);
  await expect
    .poll(() => t.value("SELECT bool_and(state = 'fresh') FROM tidemark.views"), PATIENTLY)
    .toBe(true);
  for (const [name, query] of Object.entries(QUERIES)) {
    await expectEqualsQuery(t.run, name, query);
    expect(await verifyView(t.db, name)).toMatchObject({ equal: true });
  }
}

test("after kill -9 of a server in mid-refresh, another carries on and every view verifies", async () => {
  const t = await testDatabase();
  const { server, gate } = await midRefresh(t);
  await serve(t);
  const orphan = await t.value(`SELECT pid ${AT_GATE}`);
  server.child.kill("SIGKILL");
  // Its refresh ends without having to finish first.
  await expect
    .poll(() => t.value(`SELECT count(*) FROM pg_stat_activity WHERE pid = ${orphan}`), PATIENTLY)
    .toBe(0);
  await gate(OPEN_GATE);
  await expectCarriedOn(t);
}, 180_000);

test("after kill -9 of PostgreSQL in mid-refresh, the server carries on and every view verifies", async () => {
  const cluster = await startTestCluster();
  onTestFinished(cluster.remove);
  await midRefresh(openDatabase(cluster.url(), "installed"));
  const children = await runOnce(
    cluster.url(),
    "SELECT pid FROM pg_stat_activity WHERE query ~ 'tidemark.refresh\\(' AND wait_event = 'advisory'",
  );
  const postmaster = Number.parseInt(
    readFileSync(path.join(cluster.folder, "data", "postmaster.pid"), "utf8"),
    10,
  );
  expect(children).toHaveLength(1);
  for (const pid of [children[0]?.pid, postmaster]) process.kill(Number(pid), "SIGKILL");
  await cluster.stop();
  // The other processes take a moment to notice, and hold the shared memory until then.
  await vi.waitFor(() => cluster.start(), { ...PATIENTLY, interval: 500 });
  await expectCarriedOn(openDatabase(cluster.url(), "installed"));
}, 180_000);
