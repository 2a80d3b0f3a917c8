import { beforeAll, expect, it } from "vitest";
import { createView } from "../../views/create";
import { BUILD_TIMEOUT_MS, build, PATIENTLY, start } from "../testing/cli";
import { type Sales, salesDatabase } from "../testing/sales";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

const LOG_ROWS = "SELECT sum(row_count)::integer FROM tidemark.logs";

/** The log holds 30 rows that both views have read, and 5 that `laggard` has not. */
async function partlyConsumed(): Promise<Sales> {
  const sales = await salesDatabase("current", "laggard");
  await sales.run("INSERT INTO sales SELECT 'west', n FROM generate_series(1, 30) AS n");
  await sales.run("SELECT tidemark.refresh('laggard')");
  await sales.run("INSERT INTO sales SELECT 'east', n FROM generate_series(1, 5) AS n");
  await sales.run("SELECT tidemark.refresh('current')");
  return sales;
}

it("shows the watermark, its holder and what would go and stay, removing nothing", async () => {
  const { cli, value } = await partlyConsumed();
  const effect = expect.stringMatching(/public\.sales +\d+ +public\.laggard +30 .* 5 /);
  expect(await cli("purge", "sales", "--dry-run")).toMatchObject({ status: 0, stdout: effect });
  expect(await cli("purge", "sales")).toMatchObject({ status: 1, stderr: effect });
  expect(await value(LOG_ROWS)).toBe(35);
});

it("purges every log to its watermark, with no progress in a pipe", async () => {
  const { cli, db, run, value } = await partlyConsumed();
  await run("CREATE TABLE returns (amount integer)");
  await createView(db, { name: "returned", query: "SELECT amount FROM returns" });
  await run("INSERT INTO returns VALUES (1)");
  await run("SELECT tidemark.refresh('returned')");
  const purged = expect.stringMatching(
    /^public\.returns: purged 1 row.*\npublic\.sales: purged 30 rows.*\n$/,
  );
  expect(await cli("purge", "--yes")).toEqual({ status: 0, stdout: purged, stderr: "" });
  expect(await value(LOG_ROWS)).toBe(5);
  expect((await cli("verify", "laggard")).status).toBe(0);
});

it("asks nothing when nothing would go", async () => {
  const { cli } = await salesDatabase("totals");
  expect(await cli("purge")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Nothing to purge"),
  });
});

it("refuses a table that has no log", async () => {
  const { cli } = await salesDatabase();
  expect(await cli("purge", "sales", "--yes")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/log.*\nhint: /),
  });
});

it("stops between batches on Ctrl-C, and says how far it got", async () => {
  const { url, run, value } = await partlyConsumed();
  await run("UPDATE tidemark.settings SET purge_batch_rows = 10, purge_pause_ms = 600000");
  const running = start(["purge", "sales", "--yes"], { DATABASE_URL: url });
  await expect.poll(() => value(LOG_ROWS), PATIENTLY).toBe(25);
  expect(await running.interrupt()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("cancelled after 10 rows"),
  });
  expect(await value(LOG_ROWS)).toBe(25);
});
