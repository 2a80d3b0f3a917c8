import { beforeAll, expect, it } from "vitest";
import { BIN, BUILD_TIMEOUT_MS, build, onTerminal, PATIENTLY, start } from "../testing/cli";
import { salesDatabase } from "../testing/sales";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

const OBJECTS = `SELECT (SELECT count(*) FROM pg_class) AS relations, (SELECT count(*) FROM pg_proc) AS functions,
  (SELECT count(*) FROM pg_attribute WHERE NOT attisdropped) AS columns, (SELECT count(*) FROM pg_trigger) AS triggers,
  (SELECT count(*) FROM tidemark.mviews) AS views, (SELECT count(*) FROM tidemark.mlogs) AS logs`;
const ENDLESS = ["--query", "SELECT region, sum(endless(n)) AS total FROM sales, busy GROUP BY 1"];
const FILLING =
  "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep' AND query ~ 'tidemark.refresh'";

/** A database in which a view of ENDLESS is never done filling. */
async function slowDatabase() {
  const database = await salesDatabase("totals");
  await database.run(`CREATE TABLE busy AS SELECT 1 AS n;
    CREATE FUNCTION endless(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN n + length(pg_sleep(600)::text); END'`);
  const fills = (count) =>
    expect.poll(() => database.value(`SELECT count(*) ${FILLING}`), PATIENTLY).toBe(count);
  return { ...database, fills, before: await database.run(OBJECTS) };
}

it("shows progress, lets writers write, and leaves nothing after Ctrl-C", async () => {
  const { url, run, value, fills, before } = await slowDatabase();
  const running = onTerminal([process.execPath, BIN, "create", "slow", ...ENDLESS], { DATABASE_URL: url });
  await running.prints(/Building slow: running the query/);
  await fills(1);
  await run("SET lock_timeout = '1ms'; UPDATE busy SET n = 2; RESET lock_timeout");
  expect(await value("SELECT row_count FROM tidemark.logs WHERE table_name = 'public.busy'")).toBe(2);
  running.child.stdin.write("\x03");
  expect(await running.finished).toMatchObject({ status: 1, stdout: expect.stringContaining("Interrupted") });
  expect(await run(OBJECTS)).toEqual(before);
});

it.each(["slow", "totals --replace"])("leaves nothing after kill -9 of create %s, unaided", async (args) => {
  const { url, run, value, fills, before } = await slowDatabase();
  const running = start(["create", ...args.split(" "), ...ENDLESS], { DATABASE_URL: url });
  await fills(1);
  running.child.kill("SIGKILL");
  await expect.poll(() => run(OBJECTS), PATIENTLY).toEqual(before);
  await fills(0);
  expect(await value("SELECT count(*) FROM totals")).toBe(2);
});

it("has the doctor, or the next create, remove a build that lost all its sessions", async () => {
  const { url, cli, run, value, fills } = await slowDatabase();
  const running = start(["create", "slow", ...ENDLESS], { DATABASE_URL: url });
  await fills(1);
  await run(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query ^@ 'CALL tidemark.watch_build'",
  );
  running.child.kill("SIGKILL");
  await fills(0);
  await run("UPDATE tidemark.mviews SET created_at = created_at - interval '1 min'");
  await expect
    .poll(() => value("SELECT code FROM tidemark.problems WHERE repair IS NOT NULL"), PATIENTLY)
    .toBe("abandoned_build");
  expect(await cli("create", "slow", "--query", "TABLE busy")).toMatchObject({ status: 0 });
  expect(await value("SELECT count(*) FROM tidemark.problems WHERE code = 'abandoned_build'")).toBe(0);
});

it("goes through a migration, and an emergency stop, from the command line", async () => {
  const { cli, run, value } = await salesDatabase("totals");
  expect((await cli("unbind", "sales", "--column", "amount", "--yes")).stdout).toMatch(
    /^Unbound public.totals/,
  );
  await run("ALTER TABLE sales ALTER amount TYPE float8");
  expect((await cli("rebind", "--all")).stdout).toMatch(/^Rebound public.totals/);
  expect(await value("SELECT pg_typeof(total)::text FROM totals")).toBe("double precision");
  expect((await cli("stop-capture", "sales", "--yes")).stdout).toBe("Stopped capture of public.sales.\n");
  expect((await cli("status")).stdout).toContain("capture of public.sales is stopped");
  expect(JSON.parse((await cli("resume-capture", "--json")).stdout)).toEqual({ resumed: ["public.sales"] });
});

it("rebinds the other views after one is refused, except those that read it", async () => {
  const { cli, run, value } = await salesDatabase();
  await cli("create", "most", "--query", "SELECT max(amount) AS amount FROM sales");
  await cli("create", "above", "--query", "SELECT amount FROM most");
  await cli("create", "live", "--real-time", "--query", "SELECT count(amount) FROM sales");
  await run(
    "CREATE VIEW report AS TABLE most; SELECT tidemark.unbind('sales', 'amount'); ALTER TABLE sales ALTER amount TYPE bigint",
  );
  expect(await cli("rebind", "--all")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^Rebound public.live/),
    stderr: expect.stringMatching(
      /^error: public.most: .*view report.*\nhint: .*\nerror: public.above .*reads public.most.*\nhint: /,
    ),
  });
  expect(await value("TABLE live")).toBe(3);
  expect(JSON.parse((await cli("rebind", "--all", "--json")).stdout)).toMatchObject([
    { name: "public.most", error: { code: "view_has_dependents" } },
    { name: "public.above", error: { code: "upstream_failed" } },
  ]);
  await run("DROP VIEW report");
  expect(await cli("rebind", "--all")).toMatchObject({ status: 0 });
  expect(await value("SELECT pg_typeof(amount)::text FROM above")).toBe("bigint");
});
