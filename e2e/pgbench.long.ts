import { expect, type TestDatabase, test } from "./support/fixtures";
import { type Load, pgbench } from "./support/pgbench";
import { differingRows, logRows } from "./support/shop";
import * as dba from "./support/steps";

const ACCOUNTS = "public.pgbench_accounts";
const BALANCES = {
  name: "public.branch_balances",
  query: "SELECT bid, count(*) AS accounts, sum(abalance) AS balance FROM pgbench_accounts GROUP BY bid",
};
const ACTIVITY = {
  name: "public.teller_activity",
  query: `SELECT t.bid, t.tid, count(h.aid) AS transactions, sum(h.delta) AS moved, max(h.mtime) AS latest
          FROM pgbench_tellers t LEFT JOIN pgbench_history h ON h.tid = t.tid GROUP BY t.bid, t.tid`,
  targetLag: "10s",
};

/** Under load a view equals its query only at its refresh's snapshot, so the comparison shares it. */
async function differingRowsAtRefresh(database: TestDatabase, view: dba.NewView): Promise<unknown> {
  const sql = database.session();
  await sql("BEGIN ISOLATION LEVEL REPEATABLE READ");
  await sql(`SELECT tidemark.refresh('${view.name}', 'fast')`);
  const differing = await differingRows({ ...database, sql }, view.name, view.query);
  await sql("ROLLBACK");
  return differing;
}

test.use({ installed: false });

let load: Load | undefined;
test.afterEach(() => load?.stop());

test("the DBA's path on a pgbench database of scale 20, under pgbench's load", async ({
  page,
  server,
  cluster,
  database,
}) => {
  const { sql } = database;
  const bench = pgbench(cluster, database.url);
  // Otherwise a scheduled round could take the rows before the DBA does.
  await database.holdJob("log_purge");
  await bench.initialise(20);
  expect(await sql("SHOW is_superuser")).toBe("off");
  expect(await sql("SELECT count(*) FROM pgbench_accounts")).toBe(2_000_000);
  load = bench.startLoad(4);
  await expect.poll(() => sql("SELECT count(*) FROM pgbench_history")).toBeGreaterThan(0);

  await test.step("sign in, install and create two views", async () => {
    await dba.signIn(page, server.url);
    await dba.install(page);
    await dba.createView(page, BALANCES);
    await dba.createView(page, ACTIVITY);
    expect(await sql(`SELECT sum(accounts)::integer FROM ${BALANCES.name}`)).toBe(2_000_000);
  });

  await test.step("watch the log grow and the view lag", async () => {
    const first = await dba.watchLogGrow(page, ACCOUNTS);
    await dba.watchLogGrow(page, ACCOUNTS, first + 50_000);
    await page.getByRole("radio", { name: "Rows" }).click();
    await expect(dba.panel(page, "Log growth").getByRole("listitem")).toHaveText(/accounts[1-9][\d,]*$/);
    expect(await dba.watchViewLag(page, BALANCES.name)).toBeGreaterThan(first);
    await expect(dba.panel(page, "View lag").getByRole("listitem")).toHaveText(/balances[1-9]/);
    await dba.openSection(page, "Overview");
    await expect(dba.panel(page, "Verdicts")).toContainText(`${BALANCES.name} holds it`);
  });

  const loggedBefore = Number(await logRows(database));
  const said = await dba.refreshView(page, BALANCES.name);
  const loggedAfter = Number(await logRows(database));
  expect(said).toContain(": fast");

  await test.step("edit the retention period", async () => {
    await expect(await dba.editRetention(page, BALANCES.name, "7")).toContainText(/7 days.*Overridden/);
    expect(await sql(`SELECT retention_period FROM tidemark.views WHERE name = '${BALANCES.name}'`)).toBe(7);
  });

  await test.step("purge what the refresh read, and no more", async () => {
    const offer = await dba.offerPurge(page, ACCOUNTS);
    await expect(offer.dialog).toContainText(`Set by ${BALANCES.name}`);
    expect(offer.watermark).toBe(
      await sql(`SELECT last_refresh_scn FROM tidemark.views WHERE name = '${BALANCES.name}'`),
    );
    expect(offer.rowsToStay).toBeGreaterThan(0);
    const outcome = await dba.confirmPurge(offer);
    const purged = Number(await sql("SELECT purged_rows FROM tidemark.purge_runs WHERE status = 'done'"));
    expect(outcome).toContain(`${purged.toLocaleString("en")} rows`);
    expect(purged).toBeGreaterThanOrEqual(loggedBefore);
    expect(purged).toBeLessThanOrEqual(loggedAfter);
    expect(Math.abs(offer.rowsToGo / purged - 1)).toBeLessThan(0.1);
    console.log(`${said}\nOffered ${offer.rowsToGo} rows to go and ${offer.rowsToStay} to stay. ${outcome}`);
  });

  await test.step("the rows that stayed are enough for the next fast refresh", async () => {
    expect(await differingRowsAtRefresh(database, BALANCES)).toBe(0);
  });

  await test.step("no write failed, and both views end equal to their queries", async () => {
    const report = await load?.stop();
    console.log(report);
    expect(report).toContain("number of failed transactions: 0 ");
    expect(report).toContain(`actually processed: ${await sql("SELECT count(*) FROM pgbench_history")}\n`);
    await expect(page.getByText(`Refreshed ${BALANCES.name}:`)).toBeHidden();
    expect(await dba.refreshView(page, BALANCES.name)).toContain(": fast");
    expect(await differingRows(database, BALANCES.name, BALANCES.query)).toBe(0);
    // Only the scheduler refreshes this one.
    await dba.openView(page, ACTIVITY.name);
    await expect(dba.fact(dba.panel(page, "Summary"), "State")).toContainText("Fresh");
    expect(await differingRows(database, ACTIVITY.name, ACTIVITY.query)).toBe(0);
    const refreshes = (which: string): Promise<unknown> =>
      sql(`SELECT count(*) FROM tidemark.refresh_stats r JOIN tidemark.views v ON v.id = r.view_id
           WHERE v.name = '${ACTIVITY.name}' AND ${which}`);
    expect(await refreshes("r.method = 'fast'")).toBeGreaterThan(0);
    expect(await refreshes("NOT r.success")).toBe(0);
  });
});
