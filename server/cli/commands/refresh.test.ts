import { beforeAll, describe, expect, it } from "vitest";
import { createView } from "../../views/create";
import { BUILD_TIMEOUT_MS, build, PATIENTLY, start } from "../testing/cli";
import { salesDatabase } from "../testing/sales";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

describe("refresh", () => {
  it("refreshes each view named, by the method asked for", async () => {
    const { cli, run, value } = await salesDatabase("a", "b");
    await run("INSERT INTO sales VALUES ('south', 10)");
    const { stdout } = await cli("refresh", "a", "b", "--method", "fast");
    expect(stdout).toMatch(/^public\.a: fast refresh.*1 log row read.*\npublic\.b: fast refresh.*\n$/);
    expect(await value("SELECT total FROM b WHERE region = 'south'")).toBe(14);
    const complete = await cli("refresh", "a", "--method", "COMPLETE", "--json");
    expect(JSON.parse(complete.stdout)).toMatchObject([{ name: "public.a", method: "complete" }]);
  });

  it("does nothing when a name is misspelt", async () => {
    const { cli, run, value } = await salesDatabase("a");
    await run("INSERT INTO sales VALUES ('west', 1)");
    expect(await cli("refresh", "a", "typo")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("typo"),
    });
    expect(await value("SELECT count(*) FROM a")).toBe(2);
  });

  it("refreshes none if one fails, unless told to go on, and exits 1", async () => {
    const { cli, db, run, value } = await salesDatabase("totals");
    await createView(db, { name: "shares", query: "SELECT 100 / amount AS share FROM sales" });
    await run("INSERT INTO sales VALUES ('west', 0)");
    expect(await cli("refresh", "--dependents-of", "sales")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(
        "No view was refreshed, because public.shares failed: division by zero",
      ),
    });
    expect(await value("SELECT count(*) FROM totals")).toBe(2);
    const { status, stdout } = await cli("refresh", "shares", "totals", "--separately", "--json");
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject([
      { name: "public.shares", error: { code: "22012" } },
      { name: "public.totals", rowsAdded: 1 },
    ]);
  });

  it("leaves no statement running on the server after Ctrl-C", async () => {
    const { url, session, value } = await salesDatabase("totals");
    await session()("BEGIN; SELECT tidemark.refresh('totals', 'complete')");
    const waiting = (): Promise<unknown> =>
      value(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
      );
    const running = start(["refresh", "totals"], { DATABASE_URL: url });
    await expect.poll(waiting, PATIENTLY).toBe(1);
    expect(await running.interrupt()).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/^error: Interrupted.*\n$/),
    });
    await expect.poll(waiting, PATIENTLY).toBe(0);
  });
});

describe("verify", () => {
  it("passes a view that is merely behind", async () => {
    const { cli, run } = await salesDatabase("totals");
    await run("INSERT INTO sales VALUES ('west', 1)");
    expect(await cli("verify", "totals")).toEqual({
      status: 0,
      stdout: "public.totals equals its query.\n",
      stderr: "",
    });
  });

  it("says that a view which needs a complete refresh is out of date, and not faulty", async () => {
    const { cli, run } = await salesDatabase("totals");
    await run("TRUNCATE sales");
    expect(await cli("verify", "totals")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(
        /^public.totals is out of date, because .*truncated.*no sign of a fault.*--method complete/s,
      ),
    });
  });

  it("exits 1 and shows the rows when changes were lost", async () => {
    const { cli, run, value } = await salesDatabase("totals");
    await run("INSERT INTO sales VALUES ('west', 1)");
    await run(`DELETE FROM tidemark.log_${await value("SELECT id FROM tidemark.logs")}`);
    expect(await cli("verify", "totals")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/lacks:\n.*west/),
    });
  });
});

describe("status", () => {
  it("shows lag and backlog in aligned columns", async () => {
    const { cli, run } = await salesDatabase("totals", "totals_with_a_long_name");
    await run("INSERT INTO sales VALUES ('west', 1); SELECT tidemark.refresh('totals')");
    const [titles = "", fresh = "", stale = "", , , log] = (await cli("status")).stdout.split("\n");
    expect(fresh.indexOf("fresh")).toBe(titles.indexOf("STATE"));
    expect(stale.indexOf("stale")).toBe(titles.indexOf("STATE"));
    expect(log).toMatch(/^public\.sales +1 .* public\.totals_with_a_long_name/);
    expect(JSON.parse((await cli("status", "--json")).stdout)).toMatchObject({
      views: [{ lagSeconds: 0 }, { pendingRows: 1 }],
      logs: [{ tableName: "public.sales", rowCount: 1 }],
    });
  });
});
