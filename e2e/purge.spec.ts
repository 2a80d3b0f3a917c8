import { createView } from "../server/views/create";
import { expect, test } from "./support/fixtures";
import { addOrders, createShop, logRows, TOTALS } from "./support/shop";
import { button, confirmPurge, fact, offerPurge, openLog, row, rows } from "./support/steps";

test.beforeEach(async ({ database }) => {
  await database.holdJob("log_purge");
  await createShop(database);
  await addOrders(database, 300);
  await database.sql("SELECT tidemark.refresh('totals')");
  await addOrders(database, 20);
});

test("a purge stops at what was confirmed, though the watermark has moved, and can move it", async ({
  page,
  visit,
  database,
}) => {
  await visit("/");
  const declined = await offerPurge(page, "public.orders");
  await button(declined.dialog, "Keep the rows").click();
  await expect(button(page, "Purge the log of public.orders")).toBeFocused();
  expect(await database.sql("SELECT count(*) FROM tidemark.purge_runs")).toBe(0);

  const offer = await offerPurge(page, "public.orders");
  expect(offer).toMatchObject({ rowsToGo: 300, rowsToStay: 20 });
  await database.sql("SELECT tidemark.refresh('totals')");
  await confirmPurge(offer);
  expect(await logRows(database)).toBe(20);
  expect(await database.sql("SELECT purge_scn > last_purge_scn FROM tidemark.logs")).toBe(true);

  await confirmPurge(await offerPurge(page, "public.orders"));
  await addOrders(database, 7);
  const { dialog, rowsToGo } = await offerPurge(page, "public.orders");
  expect(rowsToGo).toBe(0);
  await button(dialog, "Refresh public.totals").click();
  await expect(fact(dialog, "Will go")).toContainText("7 rows");
});

test("Cancel stops a purge, from its dialog or from the log's page after a reload", async ({
  page,
  visit,
  database,
}) => {
  const { sql } = database;
  await sql("UPDATE tidemark.settings SET purge_batch_rows = 1, purge_pause_ms = 500");
  await visit("/");
  const { dialog, watermark } = await offerPurge(page, "public.orders");
  await button(dialog, `Purge up to SCN ${watermark}`).click();
  await expect(dialog.getByRole("status")).toContainText(/Running.*Purged [1-9]\d* rows? of 300/);
  await button(dialog, "Cancel").click();
  await expect(dialog.getByRole("status")).toContainText("Cancelled");
  const purged = Number(await sql("SELECT purged_rows FROM tidemark.purge_runs WHERE status = 'cancelled'"));
  await expect(dialog.getByRole("status")).toContainText(`Purged ${purged} row`);
  await button(dialog, "Close").click();

  const again = await offerPurge(page, "public.orders");
  expect(again.rowsToGo).toBe(300 - purged);
  await button(again.dialog, `Purge up to SCN ${watermark}`).click();
  await expect(again.dialog.getByRole("progressbar")).toBeVisible();
  await page.reload();
  await button(rows(page, "Manual purges"), "Cancel").click();
  await expect(rows(page, "Manual purges")).toHaveText([/Cancelled/, /Cancelled/]);
  expect(await logRows(database)).toBe(
    await sql("SELECT 320 - sum(purged_rows)::integer FROM tidemark.purge_runs"),
  );
  expect(await logRows(database)).toBeGreaterThan(20);
});

test("the analysis lists every reader, its position, and whether it counts", async ({
  page,
  visit,
  database,
}) => {
  const { db, sql } = database;
  await createView(db, { name: "ahead", query: TOTALS, targetLag: null });
  await createView(db, { name: "unfilled", query: TOTALS, targetLag: null, withData: false });
  const scn = (name: string): Promise<unknown> =>
    sql(`SELECT last_refresh_scn FROM tidemark.views WHERE name = '${name}'`);
  await visit("/");
  await openLog(page, "public.orders");
  await expect(row(page, "Readers", "public.totals")).toContainText(
    `${await scn("public.totals")}Sets the watermark`,
  );
  await expect(row(page, "Readers", "public.ahead")).toContainText(`${await scn("public.ahead")}Counts`);
  await expect(row(page, "Readers", "public.unfilled")).toContainText("Left outIt has never been refreshed.");
  const picture = page.getByRole("figure", { name: "Stones along the SCN axis" });
  await expect(picture).toContainText(`Watermark, SCN ${await scn("public.totals")}`);
  await expect(picture.getByRole("link")).toHaveText(["public.totals", "public.ahead"]);
  await page.getByText("Each stone's figures").click();
  await expect(rows(page, "Stones")).toHaveCount(Number(await sql("SELECT count(*) FROM tidemark.stones")));

  await button(page, "Refresh public.totals").click();
  await expect(row(page, "Readers", "public.ahead")).toContainText("Sets the watermark");
});
