import { createView } from "../server/views/create";
import { expect, test } from "./support/fixtures";
import { addOrders, createOrders, createShop, differingRows, TOTALS } from "./support/shop";
import { button, editSetting, fact, fillNewView, openSection, panel, rows } from "./support/steps";

test("a view is explained as it is typed, and then scheduled, paused, verified and dropped", async ({
  page,
  visit,
  database,
}) => {
  const { sql } = database;
  await createOrders(database);
  await visit("/views/new");
  await page.getByRole("textbox", { name: "SQL" }).pressSequentially("SELECT random() FROM ord");
  await expect(page.getByRole("option", { name: "orders", exact: true })).toBeVisible();
  await expect(panel(page, "Plan")).toContainText('"ord" does not exist');
  await page.keyboard.type("ers");
  await expect(panel(page, "Plan")).toContainText("Only a complete refresh is possible.");
  await fillNewView(page, { name: "totals", query: TOTALS });
  await expect(panel(page, "Plan")).toContainText("Fast refresh is possible.");
  await page.getByLabel("Real-time").check();
  await button(page, "Create").dblclick();
  await expect(page).toHaveURL(/\/views\/\d+$/);

  await addOrders(database, 7);
  expect(await differingRows(database, "totals")).toBe(0);
  await expect(rows(page, "Tasks").getByRole("cell")).toContainText(["public.orders", /^7$/, "Pending"]);
  await expect(panel(page, "Summary")).toContainText("FAST, real-time");
  await editSetting(page, "real-time setting", "off");
  expect(await differingRows(database, "totals")).toBe(14);
  await editSetting(page, "real-time setting", "on");
  expect(await differingRows(database, "totals")).toBe(0);

  const dialog = page.getByRole("dialog");
  await button(page, "Edit the schedule").click();
  await dialog.getByLabel("Schedule", { exact: true }).selectOption("cron");
  await dialog.getByLabel("Cron expression").fill("0 3 29 2 *");
  await dialog.getByLabel("Time zone").fill("Mars/Base");
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("is not a time zone");
  await dialog.getByLabel("Time zone").fill("Asia/Tokyo");
  await button(dialog, "Save").click();
  await button(page, "Pause public.totals").click();
  await expect(fact(panel(page, "Summary"), "State")).toContainText("Paused");
  expect(await sql("SELECT concat_ws(' ', cron, time_zone, paused) FROM tidemark.views")).toBe(
    "0 3 29 2 * Asia/Tokyo t",
  );

  await sql("SELECT tidemark.refresh('totals')");
  await sql("UPDATE tidemark.v1_result SET o1 = 99 WHERE o1 = 3");
  await button(page, "Verify…").click();
  await button(dialog, "Verify").click();
  await expect(dialog.getByRole("figure", { name: "Only in the view" })).toContainText("(99,");
  await button(dialog, "Completely refresh public.totals").click();
  await expect(dialog.getByRole("alert")).toBeHidden();
  await button(dialog, "Verify").click();
  await expect(dialog).toContainText("The view equals its query.");
  await page.keyboard.press("Escape");

  await button(page, "Drop…").click();
  await expect(dialog.getByRole("status")).toContainText("public.orders");
  await expect(button(dialog, "Drop")).toBeDisabled();
  await dialog.getByRole("textbox").fill("public.totals");
  await sql("ALTER VIEW totals RENAME TO renamed");
  await button(dialog, "Drop").click();
  await expect(dialog.getByRole("alert")).toContainText("nothing was dropped");
  await sql("ALTER VIEW renamed RENAME TO totals");
  await button(dialog, "Drop").click();
  await expect(page).toHaveURL(/\/views$/);
  expect(await sql("SELECT to_regclass('totals') IS NULL AND NOT EXISTS (SELECT FROM tidemark.logs)")).toBe(
    true,
  );
});

test("the graph shows health, and leads to refreshing a chain from either end", async ({
  page,
  visit,
  database,
}) => {
  const { db, sql } = database;
  await createShop(database, ["totals", "sibling"]);
  await createView(db, { name: "top", query: "SELECT sum(orders) AS n FROM totals", targetLag: null });
  await addOrders(database, 10);
  await visit("/graph");
  const node = (name: string) => page.getByRole("group", { name: `public.${name}`, exact: true });
  await expect(node("sibling")).toContainText("Stale");
  await expect(page.getByLabel("public.top reads public.totals")).toHaveCount(1);
  await button(page, "Focus on public.top").press("Enter");
  await expect(page).toHaveURL(/focus=public.top/);
  await expect(node("sibling")).toBeHidden();

  await node("top").getByRole("link").click();
  await expect(fact(panel(page, "Summary"), "Inherited lag")).toContainText(/lag[1-9].*its own is 0s/);
  await button(page, "Refresh with upstream").click();
  await expect(page.getByText("Refreshed 2 views to one snapshot")).toBeVisible();
  expect(await sql("TABLE top")).toBe("5010");

  await openSection(page, "Graph");
  await node("orders").getByRole("link").click();
  await button(page, "Refresh its views").click();
  await expect(page.getByText("Refreshed 3 views to one snapshot")).toBeVisible();
  expect(await differingRows(database, "sibling")).toBe(0);
});

test("a view's query is changed, and it is rebound after its table was made again", async ({
  page,
  visit,
  database,
}) => {
  const { sql } = database;
  const query = `${TOTALS} HAVING customer > 3`;
  await createShop(database);
  await visit("/views/1");
  await page.getByRole("link", { name: "Change the query" }).click();
  await page.getByRole("textbox", { name: "SQL" }).fill(query);
  await button(page, "Replace").click();
  await expect(panel(page, "Definition")).toContainText("HAVING");
  expect(await differingRows(database, "totals", query)).toBe(0);

  await sql("ALTER TABLE orders RENAME TO old_orders");
  await sql("CREATE TABLE orders AS SELECT 5 AS customer, 42 AS amount");
  await button(page, "Rebind").click();
  await expect(page.getByText("Rebound public.totals.")).toBeVisible();
  expect(await sql("SELECT sum(total)::integer FROM totals")).toBe(42);
});
