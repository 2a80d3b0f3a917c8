import { beforeAll, expect, it } from "vitest";
import { BUILD_TIMEOUT_MS, build, PATIENTLY, start } from "../testing/cli";
import { type Sales, salesDatabase } from "../testing/sales";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

async function heldByLaggard(): Promise<Sales> {
  const sales = await salesDatabase("current", "laggard");
  await sales.run("INSERT INTO sales SELECT 'west', n FROM generate_series(1, 3000) AS n");
  await sales.run("SELECT tidemark.refresh('current')");
  return sales;
}

const printing = (pattern: RegExp, status = 0): unknown =>
  expect.objectContaining({ status, stdout: expect.stringMatching(pattern) });

it("names a log's holder, and releases it only once the consequence is accepted", async () => {
  const { cli, value } = await heldByLaggard();
  expect(await cli("log", "sales")).toEqual(
    printing(/public\.laggard .* \d+ KiB +\d+ KiB +yes, and sets the watermark/),
  );
  const effect = /will be complete.*public\.sales +3,000 +\d+ KiB +public\.current/s;
  expect(await cli("release", "laggard", "--dry-run")).toEqual(printing(effect));
  expect(await cli("release", "laggard")).toMatchObject({ status: 1, stderr: expect.stringMatching(effect) });
  expect(await value("SELECT held_by FROM tidemark.logs")).toBe("public.laggard");

  expect(await cli("release", "laggard", "--yes")).toEqual(printing(/^Released public\.laggard/));
  expect(await cli("release", "laggard")).toEqual(printing(/holds no log/));
  expect(await value("SELECT tidemark.purge_log('sales')")).toBe(3000);
});

it("edits a log's policy and the system's, and refuses a setting of the other", async () => {
  const { cli } = await heldByLaggard();
  expect(await cli("policy", "--batch-rows", "500", "--total-cap", "none")).toEqual(
    printing(/--total-cap +none/),
  );
  expect(await cli("policy", "sales", "--above", "1gb")).toEqual(
    printing(/--purge +size\n.*--above +1024 MB\n.*--batch-rows +500 +\(default\)/s),
  );
  expect(await cli("policy", "sales", "--parallel", "2")).toMatchObject({ status: 2 });
  expect(await cli("policy", "sales", "--cap", "lots")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("500MB"),
  });
});

it("reports an orphan with exit 1, and fixes it once that is accepted", async () => {
  const { cli, run } = await heldByLaggard();
  await run("DROP VIEW laggard");
  expect(await cli("doctor")).toEqual(
    printing(/^public\.laggard was dropped.*\n {2}--fix: Drop what is left/, 1),
  );
  expect(await cli("doctor", "--fix")).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  expect(await cli("doctor", "--fix", "--yes")).toEqual(printing(/^No problems\.\n\nFixed:/));
});

it("sets a collection level, shows the last refresh, and purges records after a preview", async () => {
  const { cli, run, value } = await heldByLaggard();
  await cli("stats", "laggard", "--level", "ADVANCED");
  await run("SELECT tidemark.refresh('laggard')");
  expect(await cli("stats", "laggard")).toEqual(printing(/is advanced.*public\.sales +3,000 +0 +0.*cost=/s));
  expect(await cli("stats", "--purge-older-than", "0", "--dry-run")).toEqual(
    printing(/public\.current +2 +0/),
  );
  expect(await cli("stats", "current", "--purge-older-than", "0", "--yes")).toEqual(printing(/^Deleted 2 /));
  expect(await value("SELECT count(*) FROM tidemark.refresh_stats")).toBe(2);
});

it("creates a timestamp log when asked, and shares it when not", async () => {
  const { cli, value } = await salesDatabase();
  const create = (name: string, ...log: string[]): Promise<unknown> =>
    cli("create", name, "--query", "TABLE sales", ...log);
  expect([await create("a", "--log", "timestamp"), await create("b")]).toMatchObject([
    { status: 0 },
    { status: 0 },
  ]);
  expect(await create("c", "--log", "commit-scn")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("has a timestamp log"),
  });
  expect(await value("SELECT kind FROM tidemark.logs")).toBe("timestamp");
});

it("leaves ledger and log agreeing when a purge is killed, and the next one finishes it", async () => {
  const { cli, url, run, value } = await heldByLaggard();
  await run("SELECT tidemark.refresh('laggard')");
  await run(
    "INSERT INTO sales VALUES ('east', 1); UPDATE tidemark.settings SET purge_batch_rows = 1, purge_pause_ms = 0",
  );
  const running = start(["purge", "sales", "--yes"], { DATABASE_URL: url });
  await expect.poll(() => value("SELECT last_purge_rows > 5 FROM tidemark.logs"), PATIENTLY).toBe(true);
  running.child.kill("SIGKILL");
  await running.finished;

  const tally = `SELECT row_count + last_purge_rows AS logged, row_count > 1 AS "isUnfinished",
                        last_purge_rows = (SELECT purged_rows FROM tidemark.purge_runs) AS agrees FROM tidemark.logs`;
  expect(await run(tally)).toEqual([{ logged: 3001, isUnfinished: true, agrees: true }]);
  await run("UPDATE tidemark.settings SET purge_batch_rows = DEFAULT");
  await cli("purge", "sales", "--yes");
  expect(await value("SELECT row_count FROM tidemark.logs")).toBe(1);
});
