import { expect, onTestFinished, test, vi } from "vitest";
import { installCatalog } from "../catalog/install";
import { connect, disconnect } from "../database/connect";
import { type TestDatabase, testDatabase } from "../testing/database";
import { type Maintenance, startMaintenance } from "./service";
import { captureLog } from "./testing/fixtures";
import { startLink } from "./testing/link";
import { ManualClock } from "./testing/manual-clock";
import { addLag, addSummedTable } from "./testing/sample-views";

/** Two tasks, two series of samples and the refresher. */
const JOBS = 5;

async function start({ db }: TestDatabase): Promise<Maintenance & { clock: ManualClock; lines: string[] }> {
  const clock = new ManualClock();
  const { logger, lines } = captureLog();
  const maintenance = startMaintenance(db, { logger, clock, refreshIntervalMs: 5000 });
  onTestFinished(maintenance.stop);
  await clock.asleep(JOBS);
  return { ...maintenance, clock, lines };
}

const roundCounts = (t: TestDatabase): Promise<unknown> =>
  t.value(
    "SELECT json_object_agg(task, n) FROM (SELECT task, count(*) AS n FROM tidemark.rounds GROUP BY 1) AS c",
  );

test("left alone, it refreshes a lagging view, purges its log, and samples both", async () => {
  const t = await testDatabase();
  await addSummedTable(t, "a", "5 min");
  const { clock, lines } = await start(t);
  await addLag(t, "a", "5 min");
  await clock.advance(125_000);
  expect(await t.value("SELECT total FROM a_total")).toBe(1);
  expect(await t.value("SELECT count(*) FROM tidemark.log_1")).toBe(0);
  expect(await roundCounts(t)).toEqual({ log_purge: 3, statistics_retention: 1 });
  expect(
    await t.value("SELECT count(*) FROM tidemark.log_samples JOIN tidemark.view_samples USING (sampled_at)"),
  ).toBe(13);
  expect(lines).toEqual([]);
});

test("it waits for the catalog, saying so once, and starts when it is installed", async () => {
  const t = await testDatabase({ installed: false });
  const { clock, lines } = await start(t);
  await clock.advance(20_000);
  expect(lines).toEqual(["Maintenance is waiting: Tidemark is not installed in this database."]);
  await installCatalog(t.db);
  await clock.advance(3000);
  expect(await roundCounts(t)).toEqual({ log_purge: 1, statistics_retention: 1 });
  expect(lines.slice(1)).toEqual(["Recovered: Maintenance is waiting"]);
});

test("it rides out a database that is down, saying so once", async () => {
  const t = await testDatabase();
  const link = await startLink(t.url);
  const db = connect(link.url);
  onTestFinished(() => disconnect(db));
  const { clock, lines } = await start({ ...t, db });
  link.cut();
  await clock.advance(14_000);
  expect(lines).toEqual([expect.stringContaining("Cannot reach the database")]);
  link.mend();
  // The driver waits in real time before it connects again.
  await vi.waitFor(() => db.$client`SELECT`, { timeout: 30_000 });
  await clock.advance(10_000);
  expect(await roundCounts(t)).toEqual({ log_purge: 1, statistics_retention: 1 });
  expect(lines.slice(1)).toEqual(["Recovered: Maintenance is waiting"]);
});

test("after stop, nothing more runs", async () => {
  const t = await testDatabase();
  const { clock, stop } = await start(t);
  await stop();
  await clock.advance(3_600_000);
  expect(await roundCounts(t)).toBeNull();
});
