import { beforeAll, expect, test } from "vitest";
import { BUILD_TIMEOUT_MS, build } from "../testing/cli";
import { salesDatabase, TOTALS } from "../testing/sales";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

test("a view is scheduled by cron, paused and approved, and status shows it with its tasks", async () => {
  const { cli, run } = await salesDatabase();
  const created = await cli(
    "create",
    "totals",
    "--query",
    TOTALS,
    "--cron",
    "0 3 * * *",
    "--time-zone",
    "Asia/Tokyo",
    "--pause",
  );
  expect(created.stdout).toContain("Warning: No scheduler is running");
  await run("UPDATE sales SET amount = 9");
  const { stdout } = await cli("status", "totals");
  expect(stdout).toContain("0 3 * * * Asia/Tokyo (paused)");
  expect(stdout).toMatch(
    /1 transaction on 1 table, in 6 log rows.*public.sales +\S+ +0 +3 +0 +pending.*No scheduler/s,
  );

  await run("TRUNCATE sales; UPDATE tidemark.mview_states SET complete_ms = 90000");
  expect((await cli("approve", "totals")).stdout).toContain("about 1m 30s");
  expect(
    JSON.parse((await cli("alter", "totals", "--resume", "--target-lag", "1h", "--json")).stdout),
  ).toMatchObject({
    paused: false,
    cron: null,
    targetLagSeconds: 3600,
    rebuild: "approved",
  });
  expect(await cli("alter", "totals", "--time-zone", "UTC")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("has none"),
  });
  expect((await cli("cancel", "totals")).stdout).toBe("No refresh of public.totals is running.\n");
});

test("the scheduler's settings change together or not at all", async () => {
  const { cli } = await salesDatabase();
  const refused = await cli("scheduler", "--timeout", "5 min", "--window", "at night");
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("not a cron schedule") });
  const { stdout } = await cli(
    "scheduler",
    "--window",
    "0 2 * * *",
    "--window-length",
    "2h",
    "--pause",
    "--json",
  );
  expect(JSON.parse(stdout)).toMatchObject({
    isPaused: true,
    settings: {
      timeout: { value: "1h" },
      window: { value: "0 2 * * *" },
      windowLength: { value: "2h" },
    },
  });
});

test("a native view without columns is not called fast, and a refused alter does not enrol it", async () => {
  const { cli, run, value } = await salesDatabase();
  await run("CREATE MATERIALIZED VIEW bare AS SELECT FROM sales");
  const { views } = JSON.parse((await cli("assess", "bare", "--json")).stdout);
  expect(views).toMatchObject([{ fast: null, reason: "it has no columns" }]);
  expect(await cli("alter", "bare", "--real-time")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("cannot be real-time"),
  });
  expect(await value("SELECT tidemark.native_id('bare')")).toBeNull();
});
