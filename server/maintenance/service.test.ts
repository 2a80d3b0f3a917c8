import { expect, onTestFinished, test, vi } from "vitest";
import { installCatalog } from "../catalog/install";
import { connect, disconnect } from "../database/connect";
import { setLogPolicy } from "../logs/policy/policy";
import { type TestDatabase, testDatabase } from "../testing/database";
import { startRelay } from "../testing/relay";
import { type Maintenance, startMaintenance } from "./service";
import { captureLog } from "./testing/fixtures";
import { ManualClock } from "./testing/manual-clock";
import { addConsumedRows, addLag, addSummedTable } from "./testing/sample-views";

/** Three tasks, two series of samples, the refresher, the prompt purge and the caps. */
const JOBS = 8;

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
  expect(await roundCounts(t)).toEqual({ log_purge: 3, statistics_retention: 1, log_maintenance: 1 });
  expect(
    await t.value("SELECT count(*) FROM tidemark.log_samples JOIN tidemark.view_samples USING (sampled_at)"),
  ).toBe(13);
  expect(lines).toEqual([]);
});

test("a log that is purged after refresh does not wait for a round", async () => {
  const t = await testDatabase();
  for (const name of ["prompt", "usual"]) await addSummedTable(t, name);
  await setLogPolicy(t.db, "prompt", { purge: "refresh" });
  const { clock } = await start(t);
  await clock.advance(1000);
  for (const name of ["prompt", "usual"]) await addConsumedRows(t, name, 5);
  await clock.advance(5000);
  expect(await t.value("SELECT array_agg(row_count::integer ORDER BY id) FROM tidemark.logs")).toEqual([
    0, 5,
  ]);
});

test("near a cap it refreshes the laggard early, and past it releases one that it may not refresh", async () => {
  const t = await testDatabase();
  await addSummedTable(t, "a", "1 day");
  await addSummedTable(t, "b");
  await t.run(
    "INSERT INTO a SELECT generate_series(1, 20000); INSERT INTO b SELECT generate_series(1, 40000)",
  );
  await t.run("UPDATE tidemark.settings SET cap_ratio = 0, cap_floor = 1.1 * tidemark.log_bytes(1, false)");
  const { clock, lines } = await start(t);
  await clock.advance(80_000);

  expect(await t.run("SELECT state FROM tidemark.views ORDER BY id")).toEqual([
    { state: "fresh" },
    { state: "needs complete refresh" },
  ]);
  expect(lines.map((line) => line.replace(/\d+ [kM]B/g, "N")).sort()).toEqual([
    "Recovered: Size cap alert for public.a",
    "Recovered: Size cap alert for public.b",
    "Size cap alert for public.a: The log of public.a is N, near its cap of N. public.a_total holds it.",
    "Size cap alert for public.b: The log of public.b is N, over its cap of N.",
    "The size cap released a view: public.b_total: it was released because it held N of the log of public.b, whose cap is N.",
  ]);
});

test("it waits for the catalog, saying so once, and starts when it is installed", async () => {
  const t = await testDatabase({ installed: false });
  const { clock, lines } = await start(t);
  await clock.advance(20_000);
  expect(lines).toEqual(["Maintenance is waiting: Tidemark is not installed in this database."]);
  await installCatalog(t.db);
  await clock.advance(3000);
  expect(await roundCounts(t)).toEqual({ log_purge: 1, statistics_retention: 1, log_maintenance: 1 });
  expect(lines.slice(1)).toEqual(["Recovered: Maintenance is waiting"]);
});

test("it rides out a database that is down, saying so once", async () => {
  const t = await testDatabase();
  const link = await startRelay(t.url);
  onTestFinished(link.close);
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
  expect(await roundCounts(t)).toEqual({ log_purge: 1, statistics_retention: 1, log_maintenance: 1 });
  expect(lines.slice(1)).toEqual(["Recovered: Maintenance is waiting"]);
});

test("after stop, nothing more runs", async () => {
  const t = await testDatabase();
  const { clock, stop } = await start(t);
  await stop();
  await clock.advance(3_600_000);
  expect(await roundCounts(t)).toBeNull();
});
