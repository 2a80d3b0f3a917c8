import { expect, test } from "./support/fixtures";
import { addOrders, createOrders, TOTALS } from "./support/shop";
import { button, createView, editSetting, fact, openLog, openSection, panel, rows } from "./support/steps";

test("a view on a timestamp log records its statements at the advanced level, until they are purged", async ({
  page,
  visit,
  database,
}) => {
  const { sql } = database;
  await createOrders(database);
  await visit("/");
  await createView(page, { name: "totals", query: TOTALS, logKind: "Timestamp" });
  await expect(panel(page, "Statistics")).toContainText(/typical.*Inherited/);
  await editSetting(page, "collection level", "advanced");
  await expect(panel(page, "Statistics")).toContainText(/advanced.*Overrides the default, typical/);

  await addOrders(database, 30);
  await sql("DELETE FROM orders WHERE amount = 5000");
  await button(page, "Refresh public.totals").click();
  await button(rows(page, "Refresh history").filter({ hasText: "Fast" }), "Details").click();
  const dialog = page.getByRole("dialog");
  await expect(rows(page, "Changes").getByRole("cell")).toHaveText([
    "public.orders",
    "30",
    "0",
    "1",
    "31",
    "14",
  ]);
  await expect(dialog.getByRole("listitem")).toHaveCount(
    Number(await sql("SELECT count(*) FROM tidemark.refresh_statements")),
  );
  await dialog.getByText("Plan", { exact: true }).first().click();
  await expect(dialog.getByText("cost=").first()).toBeVisible();
  await button(dialog, "Close").click();

  await openLog(page, "public.orders");
  await expect(fact(panel(page, "Summary"), "Kind")).toContainText("Timestamp");

  await sql(
    "UPDATE tidemark.refresh_stats SET started_at = now() - interval '3 days' WHERE method = 'complete'",
  );
  await openSection(page, "Retention");
  await editSetting(page, "default collection level", "none");
  await expect(panel(page, "Statistics")).toContainText("Only failed refreshes are recorded.");
  expect(await sql("SELECT default_stats_level FROM tidemark.settings")).toBe("none");
  await button(page, "Purge statistics…").click();
  const preview = async (age: string): Promise<void> => {
    await dialog.getByLabel("Older than").fill(age);
    await button(dialog, "Preview").click();
  };
  await preview("ancient");
  await expect(dialog.getByRole("alert")).toContainText('"ancient" is not an age.');
  await preview("2");
  await expect(rows(page, "Records").getByRole("cell")).toHaveText(["public.totals", "1", "1"]);
  const methods = "SELECT string_agg(method, ' ' ORDER BY id) FROM tidemark.refresh_stats";
  expect(await sql(methods)).toBe("complete fast");
  await button(dialog, "Delete 1 refresh record").click();
  await expect(page.getByText("Deleted 1 refresh record.")).toBeVisible();
  expect(await sql(methods)).toBe("fast");
});
