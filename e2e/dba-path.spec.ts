import { expect, test } from "./support/fixtures";
import { addOrders, createOrders, differingRows, logRows, sampleNow, TOTALS } from "./support/shop";
import * as dba from "./support/steps";

test.use({ installed: false });

test("a DBA installs, creates a fast view, watches it lag, refreshes, edits retention and purges", async ({
  page,
  server,
  database,
}) => {
  const { sql } = database;
  const view = "public.totals";
  await database.holdJob("log_purge");
  await createOrders(database);
  expect(await sql("SHOW is_superuser")).toBe("off");

  await test.step("sign in and install", async () => {
    await dba.signIn(page, server.url);
    await expect(page.getByRole("heading", { name: "Tidemark is not installed" })).toBeVisible();
    expect(await sql("SELECT to_regnamespace('tidemark')")).toBeNull();
    await dba.install(page);
    expect(await sql("SELECT count(*) FROM tidemark.views")).toBe(0);
  });

  await test.step("explain and create the first view", async () => {
    await page.getByRole("link", { name: "Create your first view" }).click();
    await dba.fillNewView(page, { name: "totals", query: TOTALS, targetLag: "2 hours" });
    await expect(dba.panel(page, "Plan")).toContainText("Fast refresh is possible.");
    expect(await sql("SELECT count(*) FROM tidemark.logs")).toBe(0);
    await dba.button(page, "Create").dblclick();
    await expect(dba.fact(dba.panel(page, "Summary"), "State")).toContainText("Fresh");
    await expect(dba.panel(page, "Definition")).toContainText(TOTALS);
    await expect(dba.panel(page, "Plan")).toContainText("Fast refresh is possible.");
    expect(await sql("SELECT refresh_method || ' ' || target_lag FROM tidemark.views")).toBe("fast 02:00:00");
    expect(await differingRows(database, view)).toBe(0);
  });

  await test.step("watch the log grow and the view lag", async () => {
    await dba.openLog(page, "public.orders");
    await expect.poll(() => dba.factNumber(dba.panel(page, "Summary"), "Rows")).toBe(0);
    await addOrders(database, 120);
    await expect.poll(() => dba.factNumber(dba.panel(page, "Summary"), "Rows")).toBe(120);
    await addOrders(database, 30);
    expect(await dba.watchLogGrow(page, "public.orders", 120)).toBe(await logRows(database));
    await sampleNow(database);
    await page.getByRole("radio", { name: "Rows" }).click();
    await expect(dba.panel(page, "Log growth").getByRole("listitem")).toHaveText("public.orders150");
    expect(await dba.watchViewLag(page, view)).toBe(150);
    await sampleNow(database);
    await expect(dba.panel(page, "View lag").getByRole("listitem")).toHaveText(/^public\.totals[1-9]\d*s$/);
    await dba.openSection(page, "Overview");
    await expect(dba.panel(page, "Verdicts")).toContainText("public.totals holds it");
    expect(await differingRows(database, view)).toBeGreaterThan(0);
  });

  await test.step("refresh", async () => {
    expect(await dba.refreshView(page, view)).toContain(": fast");
    await expect(dba.fact(dba.panel(page, "Summary"), "State")).toContainText("Fresh");
    await expect(dba.rows(page, "Refresh history")).toHaveText([/Fast.*150/, /Complete.*refresh/]);
    expect(await differingRows(database, view)).toBe(0);
  });

  await test.step("edit the retention period", async () => {
    const period = (): Promise<unknown> => sql("SELECT retention_period FROM tidemark.mviews");
    const refused = await dba.editRetention(page, view, "0");
    await expect(refused.getByRole("alert")).toContainText("0 days is not a retention period.");
    expect(await period()).toBeNull();
    await expect(await dba.editRetention(page, view, "7")).toContainText(/7 days.*Overridden/);
    expect(await period()).toBe(7);
  });

  await test.step("purge after confirmation", async () => {
    await addOrders(database, 40);
    const offer = await dba.offerPurge(page, "public.orders");
    const watermark = await sql("SELECT last_refresh_scn FROM tidemark.views");
    expect(offer).toMatchObject({ watermark, rowsToGo: 150, rowsToStay: 40 });
    await expect(offer.dialog).toContainText(`Set by ${view}`);
    expect(await logRows(database)).toBe(190);
    expect(await dba.confirmPurge(offer)).toContain("Purged 150 rows");
    expect(await logRows(database)).toBe(40);
    expect(await sql("SELECT count(*) FROM tidemark.purge_runs")).toBe(1);
    expect(await sql("SELECT last_purge_scn FROM tidemark.logs")).toBe(watermark);
    await expect(dba.panel(page, "Purge ledger")).toContainText(
      String(await sql("SELECT last_purge_trace_id FROM tidemark.logs")),
    );
    await expect.poll(() => dba.factNumber(dba.panel(page, "Watermark analysis"), "Will go")).toBe(0);
  });

  await test.step("the rows that stayed are enough for the next fast refresh", async () => {
    expect(await dba.refreshView(page, view)).toContain(": fast");
    expect(await differingRows(database, view)).toBe(0);
  });
});
