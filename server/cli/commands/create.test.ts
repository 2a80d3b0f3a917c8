import { writeFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { BUILD_TIMEOUT_MS, build, scratchFolder, start } from "../testing/cli";
import { salesDatabase, TOTALS } from "../testing/sales";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

function sqlFile(bytes: Buffer): string {
  const file = path.join(scratchFolder(), "view.sql");
  writeFileSync(file, bytes);
  return file;
}

describe("create", () => {
  it("makes a filled view with the settings and indexes given", async () => {
    const { cli, run, value } = await salesDatabase();
    const settings = ["--refresh", "fast", "--target-lag", "30s", "--log", "commit-scn"];
    const indexes = ["--unique", "region", "--index", "total", "--index", "total, region"];
    const { status, stdout } = await cli(
      "create",
      '"Mixed Case"',
      "--query",
      TOTALS,
      ...settings,
      ...indexes,
    );
    expect({ status, stdout }).toEqual({
      status: 0,
      stdout: expect.stringContaining('Created public."Mixed Case".'),
    });
    expect(await value(`SELECT total FROM "Mixed Case" WHERE region = 'north'`)).toBe(3);
    expect(await run("SELECT refresh_method, target_lag::text FROM tidemark.views")).toEqual([
      { refresh_method: "fast", target_lag: "00:00:30" },
    ]);
    const created = await run(`SELECT indisunique AS unique, indnatts AS columns FROM pg_index
                               WHERE indexrelid::regclass::text LIKE 'tidemark.v1\\_index%' ORDER BY 1, 2`);
    expect(created).toEqual([
      { unique: false, columns: 1 },
      { unique: false, columns: 2 },
      { unique: true, columns: 1 },
    ]);
  });

  it("leaves a view unfilled and unscheduled when asked", async () => {
    const { cli, run } = await salesDatabase();
    const { stdout } = await cli("create", "totals", "--query", TOTALS, "--no-data", "--on-demand", "--json");
    expect(JSON.parse(stdout)).toMatchObject({ name: "public.totals", refresh: null });
    expect(await run("SELECT target_lag, last_refresh_scn FROM tidemark.views")).toEqual([
      { target_lag: null, last_refresh_scn: null },
    ]);
  });

  it.each([
    ["--query", "SELEC 1"],
    ["--query", "SELECT 1; SELECT 2"],
    ["--query", "DELETE FROM sales RETURNING *"],
    ["--query", "SELECT * FROM missing"],
    ["--query", ""],
    ["--query", TOTALS, "--target-lag", "soon"],
    ["--query", TOTALS, "--index", "missing"],
    ["--file", "missing.sql"],
  ])("gives a cause and a fix, and leaves nothing, for %j", async (...args) => {
    const { cli, value } = await salesDatabase();
    const oneMessage = expect.stringMatching(/^error: .+\nhint: .+\n$/);
    expect(await cli("create", "totals", ...args)).toEqual({ status: 1, stdout: "", stderr: oneMessage });
    expect(await value("SELECT count(*) FROM tidemark.logs")).toBe(0);
    expect(await value("SELECT to_regclass('totals')")).toBeNull();
  });
});

describe("SQL files", () => {
  const saved = "-- Größe\r\nCREATE MATERIALIZED VIEW labels AS\r\nSELECT 'café ☕' AS label FROM sales;\r\n";

  it.each([
    ["UTF-8", Buffer.from(saved)],
    ["UTF-8 with a byte order mark", Buffer.from(`\uFEFF${saved}`)],
    ["UTF-16LE", Buffer.from(`\uFEFF${saved}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\uFEFF${saved}`, "utf16le").swap16()],
  ])("reads %s", async (_, bytes) => {
    const { cli, value } = await salesDatabase();
    expect(await cli("create", "labels", "--file", sqlFile(bytes))).toMatchObject({ status: 0, stderr: "" });
    expect(await value("SELECT label FROM labels")).toBe("café ☕");
  });

  it("names the line in a legacy encoding instead of guessing at it", async () => {
    const { cli } = await salesDatabase();
    const file = sqlFile(Buffer.from("SELECT\n'café' FROM sales", "latin1"));
    expect(await cli("explain", "--file", file)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/Line 2 .* not UTF-8/),
    });
  });

  it("reads standard input", async () => {
    const running = start(["explain", "--file", "-"], { DATABASE_URL: (await salesDatabase()).url });
    running.child.stdin.end(TOTALS);
    expect((await running.finished).stdout).toMatch(/^Fast refresh is possible/);
  });
});

describe("explain", () => {
  it("shows the plan of an existing view", async () => {
    const { cli } = await salesDatabase("totals");
    expect((await cli("explain", "totals")).stdout).toMatch(
      /^Fast refresh is possible.*public\.sales.*OPERATOR/s,
    );
  });

  it("says why a query cannot refresh fast", async () => {
    const { cli } = await salesDatabase();
    const { status, stdout } = await cli("explain", "--query", "SELECT random() FROM sales");
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(/not possible.*random/s) });
  });
});
