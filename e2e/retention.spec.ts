import { expect, test } from "./support/fixtures";
import { createShop } from "./support/shop";
import { button, editRetention, openSection, panel, row, rows } from "./support/steps";

test("shortening a period says how many records will go, and the next round removes those", async ({
  page,
  visit,
  database,
}) => {
  const { sql } = database;
  await createShop(database, ["daily", "totals"]);
  await sql(`INSERT INTO tidemark.refresh_stats (view_id, method, started_at)
             SELECT id, 'fast', now() - interval '1 hour' - days * interval '24 hours'
             FROM tidemark.mviews, generate_series(1, 20) days`);
  const periods = (): Promise<unknown> =>
    sql("SELECT array_agg(retention_period ORDER BY name) FROM tidemark.views");
  await visit("/retention");
  await expect(page.getByText("Retention governs refresh history, not log size.")).toBeVisible();

  const totals = await editRetention(page, "public.totals", "5");
  await expect(totals).toContainText("16 refresh records will go");
  expect(await periods()).toEqual([31, 31]);
  await button(totals, "Save, and let them go").click();
  await expect(totals).toContainText(/5 days.*Overridden/);

  const system = panel(page, "System default");
  await system.getByRole("button", { name: /^Edit/ }).focus();
  await page.keyboard.press("Enter");
  await page.keyboard.type("18\n");
  await expect(system).toContainText("3 refresh records will go");
  await button(system, "Save, and let them go").press("Enter");
  await expect(system.getByRole("button", { name: /^Edit/ })).toBeFocused();
  await expect(row(page, "Retention periods", "public.daily")).toContainText(/18 days.*Inherited/);
  await expect(panel(page, "Views by period").getByRole("listitem")).toHaveText([
    /^5 days/,
    /^18 days \(inherited\)/,
  ]);
  expect(await periods()).toEqual([18, 5]);

  await openSection(page, "Rounds");
  await page.getByRole("radio", { name: "Statistics retention" }).click();
  await button(page, "Run now").click();
  const newest = rows(page, "Round logs").first().getByRole("cell");
  await expect(newest).toContainText(["Success", /^2$/, /^2$/, /^19$/]);
  await expect(panel(page, "Purge counts").getByRole("listitem")).toHaveText("Rows purged19");
  await expect(panel(page, "Fetch counts").getByRole("listitem").first()).toHaveText("Views fetched2");
  expect(await sql("SELECT count(*) FROM tidemark.refresh_stats")).toBe(42 - 19);

  await expect(await editRetention(page, "public.totals", "default")).toContainText(/18 days.*Inherited/);
  expect(await periods()).toEqual([18, 18]);
});

test("a bulk edit shows its effect, and is refused whole over somebody's newer edit", async ({
  page,
  visit,
  database,
}) => {
  const { sql } = database;
  await createShop(database, ["daily", "totals", "weekly"]);
  await sql("UPDATE tidemark.refresh_stats SET started_at = now() - interval '9 days'");
  const periods = (): Promise<unknown> =>
    sql("SELECT array_agg(retention_period ORDER BY name) FROM tidemark.views");
  await visit("/retention");
  await page.getByLabel("Select public.daily").check();
  await page.getByLabel("Select public.weekly").check();
  await button(page, "Edit 2 selected…").click();
  await page.keyboard.type("5\n");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("2 refresh records will go");
  await sql("SELECT tidemark.set_retention('weekly', 90)");
  await button(dialog, "Save for 2 views").click();
  await expect(dialog.getByRole("alert")).toContainText("changed the period of public.weekly");
  expect(await periods()).toEqual([31, 31, 90]);
  await button(dialog, "Review").click();
  await expect(dialog).toContainText("90 days (1)");
  await button(dialog, "Save for 2 views").click();
  await expect(dialog).toBeHidden();
  expect(await periods()).toEqual([5, 31, 5]);
});
