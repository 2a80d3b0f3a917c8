import { writeFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { BUILD_TIMEOUT_MS, build, PATIENTLY, scratchFolder, start } from "../testing/cli";
import { leftovers, salesDatabase, TOTALS } from "../testing/sales";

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

  it("leaves nothing after Ctrl-C during the first fill", async () => {
    const database = await salesDatabase();
    await database.run(`CREATE FUNCTION stalls(n integer) RETURNS integer IMMUTABLE LANGUAGE plpgsql
                        AS 'BEGIN PERFORM pg_sleep(600); RETURN n; END'`);
    const before = await leftovers(database);
    const running = start(["create", "slow", "--query", "SELECT stalls(amount) FROM sales"], {
      DATABASE_URL: database.url,
    });
    const stalled =
      "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep' AND query !~ 'watch_build'";
    await expect.poll(() => database.value(stalled), PATIENTLY).toBe(1);
    expect(await running.interrupt()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: Interrupted.*\n$/),
    });
    expect(await leftovers(database)).toEqual(before);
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

  it("takes no-break spaces for spaces, except in strings and quoted names", async () => {
    const { cli, run } = await salesDatabase();
    const pasted = `~SELECT~'é~€'~AS~"a~b",~$$x~y$$~AS~c,~max(amount)~most~FROM~sales~WHERE~amount~>~1~;~`;
    const file = sqlFile(Buffer.from(pasted.replaceAll("~", "\u00A0")));
    expect(await cli("create", "pasted", "--file", file)).toMatchObject({ status: 0, stderr: "" });
    expect(await run("TABLE pasted")).toEqual([{ "a\u00A0b": "é\u00A0€", c: "x\u00A0y", most: 4 }]);
  });

  it("names the line in a legacy encoding instead of guessing at it", async () => {
    const { cli } = await salesDatabase();
    const file = sqlFile(Buffer.from("SELECT\n'café' FROM sales", "latin1"));
    expect(await cli("explain", "--file", file)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/Line 2 .* not UTF-8/),
    });
  });

  it("refuses a file far too large to be a query", async () => {
    const { cli } = await salesDatabase();
    expect((await cli("explain", "--file", sqlFile(Buffer.alloc(11e6, " ")))).stderr).toMatch(
      /larger than 10 MB/,
    );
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
