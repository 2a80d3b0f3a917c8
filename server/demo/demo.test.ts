import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { sql } from "drizzle-orm";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import {
  BUILD_TIMEOUT_MS,
  build,
  cliOn,
  PATIENTLY,
  type Running,
  scratchFolder,
  start,
} from "../cli/testing/cli";
import { connect, type Database, disconnect, queryRow, queryRows } from "../database/connect";
import { boundLaggard } from "./traffic";
import { DEMO_VIEWS } from "./views";

beforeAll(() => build("all"), BUILD_TIMEOUT_MS);

interface Demo extends Running {
  url: string;
  db: Database;
  value(text: string): Promise<unknown>;
}

const launchDemo = (folder: string): Running => start(["demo", "--port", "0", "--data-dir", folder]);
const pidFile = (folder: string): string => path.join(folder, "data", "postmaster.pid");

async function startDemo(folder: string): Promise<Demo> {
  const running = launchDemo(folder);
  await running.prints(/Sign in at http:/);
  const url = await running.prints(/postgres:\/\/\S+/);
  const db = connect(url);
  onTestFinished(() => disconnect(db));
  const value = async (text: string): Promise<unknown> =>
    Object.values(await queryRow<object>(db, sql.raw(text)))[0];
  return { ...running, url, db, value };
}

it("runs a live shop whose views refresh fast while a laggard holds a log, until Ctrl-C", async () => {
  const folder = scratchFolder();
  const { url, db, value, interrupt } = await startDemo(folder);
  expect(await value("SELECT rolsuper FROM pg_roles WHERE rolname = current_user")).toBe(false);
  expect(await value("SELECT count(*) FROM pg_matviews")).toBe(1);
  expect(
    await queryRows(db, sql`SELECT name FROM tidemark.views WHERE complete_only_reason IS NOT NULL`),
  ).toEqual([]);

  const scheduled =
    "SELECT count(*) FROM tidemark.refresh_stats WHERE method = 'fast' AND success AND log_rows > 0";
  await expect.poll(() => value(scheduled), PATIENTLY).toBeGreaterThan(1);
  expect(await value("SELECT count(DISTINCT row_count) FROM tidemark.log_samples")).toBeGreaterThan(2);
  expect(await value("SELECT count(*) FROM orders")).toBe(10_000);
  for (const { name } of DEMO_VIEWS) expect(await cliOn(url)("verify", name)).toMatchObject({ status: 0 });
  expect((await cliOn(url)("purge", "order_items", "--yes")).stdout).toMatch(/purged [1-9]/);

  const laggardRefreshes =
    "SELECT count(*) FROM tidemark.refresh_stats WHERE view_id = tidemark.view_id('daily_revenue')";
  await boundLaggard(db);
  expect(await value(laggardRefreshes)).toBe(1);
  await boundLaggard(db, 1);
  expect(await value(laggardRefreshes)).toBe(2);

  const second = await launchDemo(folder).finished;
  expect(second).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: The demo is already running/),
  });

  const server = Number.parseInt(readFileSync(pidFile(folder), "utf8"), 10);
  expect(await interrupt()).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/error|warn/i) });
  expect(() => process.kill(server, 0)).toThrow("ESRCH");
}, 120_000);

it("recovers from kill -9 while seeding, and keeps its data through another", async () => {
  const folder = scratchFolder();
  const seeding = launchDemo(folder);
  await seeding.prints(/Creating the sample shop/);
  // The three template databases, and the one being filled.
  await expect
    .poll(() => readdirSync(path.join(folder, "data", "base")).length, PATIENTLY)
    .toBeGreaterThan(3);
  seeding.child.kill("SIGKILL");

  const first = await startDemo(folder);
  expect(await first.value("SELECT count(*) FROM tidemark.views")).toBe(DEMO_VIEWS.length);
  await cliOn(first.url)("drop", "low_stock", "--yes");
  first.child.kill("SIGKILL");

  const second = await startDemo(folder);
  expect(await second.value("SELECT count(*) FROM tidemark.views")).toBe(DEMO_VIEWS.length - 1);
  second.child.kill("SIGKILL");
  await expect.poll(() => existsSync(pidFile(folder)), PATIENTLY).toBe(false);
}, 120_000);

it("leaves a folder alone that holds other files", async () => {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, "notes.txt"), "");
  expect(await launchDemo(folder).finished).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("other files"),
  });
  expect(readdirSync(folder)).toEqual(["notes.txt"]);
});

it("explains a folder that the server's account cannot use", async () => {
  const parent = scratchFolder();
  chmodSync(parent, 0o500);
  const { status, stderr } = await launchDemo(path.join(parent, "demo")).finished;
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/cannot keep its data.*\nhint: Choose/),
  });
  expect(readdirSync(parent)).toEqual([]);
});
