import { expect, test } from "./support/fixtures";
import { addOrders, createOrders, createShop, differingRows, logRows, TOTALS } from "./support/shop";
import * as dba from "./support/steps";

test("names with quotes, slashes, markup and capitals stay text all along the path", async ({
  page,
  visit,
  database,
}) => {
  const { sql } = database;
  const table = `"Q1/Q2 ?#%"."<b>O'Brien</b> ""Orders"""`;
  const view = `"Q1/Q2 ?#%"."<i>Top</i> \\ ../ ""10"" & 'é'"`;
  const query = `SELECT "<u>Kind</u>", count(*) FROM ${table} GROUP BY 1`;
  await database.holdJob("log_purge");
  await sql(`CREATE SCHEMA "Q1/Q2 ?#%" CREATE TABLE ${table} ("<u>Kind</u>" text)`);
  await visit("/");
  await dba.createView(page, { name: view, query });
  await expect(dba.panel(page, "Plan")).toContainText(table);
  await expect(page.locator("main").locator("b, i, u")).toHaveCount(0);

  await sql(`INSERT INTO ${table} VALUES ('a'), ('b'), ('b')`);
  expect(await dba.watchLogGrow(page, table)).toBe(3);
  await dba.openSection(page, "Overview");
  await expect(dba.panel(page, "Verdicts")).toContainText(`${view} holds it`);
  await expect(page.locator("main").locator("b, i, u")).toHaveCount(0);
  expect(await dba.refreshView(page, view)).toContain(": fast");
  expect(await differingRows(database, view, query)).toBe(0);
  await expect(await dba.editRetention(page, view, "never")).toContainText("Never purged");
  expect(await sql("SELECT retention_period FROM tidemark.views")).toBe(-1);
  await dba.confirmPurge(await dba.offerPurge(page, table));
  expect(await logRows(database)).toBe(0);
});

test("a view that cannot be created is refused with its cause, and leaves nothing behind", async ({
  page,
  visit,
  database,
}) => {
  await createOrders(database);
  await visit("/views/new");
  const refusals: [Partial<dba.NewView>, RegExp][] = [
    [{ query: "SELEC 1" }, /syntax error/],
    [{ query: "SELECT 1; SELECT 2" }, /statement/],
    [{ query: "DELETE FROM orders" }, /SELECT/],
    [{ query: "SELECT * FROM ordres" }, /ordres/],
    [{ query: "SELECT random() FROM orders" }, /random/],
    [{ targetLag: "soon" }, /soon/],
    [{ name: "orders" }, /already/],
  ];
  for (const [mistake, cause] of refusals) {
    await dba.fillNewView(page, { name: "totals", query: TOTALS, ...mistake });
    await dba.button(page, "Create").click();
    await expect(page.locator("form").getByRole("alert")).toContainText(cause);
    await expect(page.getByRole("textbox", { name: "SQL" })).toHaveText(mistake.query ?? TOTALS);
  }
  const left = "SELECT (SELECT count(*) FROM tidemark.mviews) + (SELECT count(*) FROM tidemark.mlogs)";
  expect(await database.sql(left)).toBe(0);
});

test("a refresh that waits on a lock holds up neither polling nor other actions", async ({
  page,
  visit,
  database,
}) => {
  await createShop(database, ["blocked", "free"]);
  await addOrders(database, 10);
  const blocker = database.session();
  await blocker("BEGIN");
  await blocker("SELECT tidemark.refresh('blocked')");
  await visit("/views");

  await dba.button(page, "Refresh public.blocked").click();
  await dba.button(page, "Refresh public.free").dblclick();
  await expect(dba.row(page, "Views", "public.free")).toContainText("Fresh");
  await expect(dba.button(page, "Refresh public.blocked")).toBeDisabled();
  expect(await database.sql("SELECT count(*) FROM tidemark.refresh_stats WHERE method = 'fast'")).toBe(1);
  await blocker("ROLLBACK");
  await expect(page.getByText("Refreshed public.blocked: fast")).toBeVisible();
});

test("an outdated catalog is offered its update", async ({ page, visit, database }) => {
  await createShop(database);
  await database.sql("UPDATE tidemark.settings SET routines_hash = 'of another build'");
  await visit("/");
  await expect(page.getByRole("heading", { name: "from another build" })).toBeVisible();
  await dba.install(page);
  await dba.openView(page, "public.totals");
});
