import { expect, test } from "./support/fixtures";
import { addOrders, createShop, differingRows } from "./support/shop";
import {
  button,
  editSetting,
  fact,
  openLog,
  openSection,
  panel,
  row,
  rows,
  submitSetting,
} from "./support/steps";

test.beforeEach(async ({ database }) => {
  await database.holdJob("log_purge");
  await createShop(database, ["totals", "forgotten"]);
});

test("a log's policy overrides the settings of all logs, and an edit outlasts a refusal and a poll", async ({
  page,
  visit,
  database: { sql },
}) => {
  await visit("/logs");
  await editSetting(page, "batch size", "500");
  await expect(row(page, "Settings of all logs", "Batch size")).toContainText(
    /500.*Overridden Default: 10000/,
  );

  await openLog(page, "public.orders");
  const batch = row(page, "Purge policy", "Batch size");
  await expect(batch).toContainText(/500.*Inherited/);
  await submitSetting(page, "batch size", "many");
  await expect(batch.getByRole("alert")).toContainText(/"many" is not a value.*Give a whole number/);
  expect(await sql("SELECT count(*) FROM tidemark.log_policies")).toBe(0);

  await sql("INSERT INTO tidemark.log_policies (log_id, batch_rows, pause_ms) VALUES (1, 7, 9)");
  await expect(batch).toContainText("Somebody has changed this to “7”.");
  await expect(batch.getByRole("textbox")).toHaveValue("many");
  await editSetting(page, "batch size", "2,000");
  await expect(batch).toContainText(/2000.*Overridden Default: 500/);
  await editSetting(page, "purge mode", "manual");
  await editSetting(page, "size cap", "none");
  await expect(fact(panel(page, "Watermark analysis"), "Cap")).toContainText("None");
  const policy =
    "SELECT concat_ws(' ', purge_when, batch_rows, pause_ms, size_cap) FROM tidemark.log_policies";
  expect(await sql(policy)).toBe("manual 2000 9 -1");

  await button(page, "Edit the batch size").click();
  await button(batch, "Use the default: 500").click();
  await expect(batch).toContainText(/500.*Inherited/);
  expect(await sql(policy)).toBe("manual 9 -1");
});

test("a cap alert leads to the laggard and a long transaction, and a release needs the view's name", async ({
  page,
  visit,
  database,
}) => {
  const { sql } = database;
  await addOrders(database, 5000);
  const reporter = database.session();
  await reporter("BEGIN ISOLATION LEVEL REPEATABLE READ");
  const pid = await reporter("SELECT pg_backend_pid()");
  await sql("SELECT tidemark.refresh('totals')");
  await sql("INSERT INTO tidemark.log_policies (log_id, size_cap) VALUES (1, 100000)");
  await sql("SELECT tidemark.save_alerts()");

  await visit("/");
  const verdict = panel(page, "Verdicts").getByRole("listitem").first();
  await expect(verdict).toContainText(/Problem.*over its cap.*public\.forgotten holds it/);
  await verdict.getByRole("link").click();
  await expect(fact(panel(page, "Watermark analysis"), "Time until the cap")).toContainText("Past it");
  await expect(row(page, "Transactions", String(pid))).toContainText(/dba.*\ds.*has an old snapshot/);
  await expect(row(page, "Readers", "public.forgotten")).toContainText(/Sets the watermark.*\d KiB\d+ KiB/);
  await expect(row(page, "Readers", "public.totals")).toContainText(/Counts.*0 B0 B/);

  const dialog = page.getByRole("dialog");
  const releases = "SELECT count(*) FROM tidemark.audit WHERE action = 'release'";
  await button(page, "Release public.forgotten").click();
  await expect(rows(page, "Held logs")).toHaveText([/public\.orders5,000\d+ KiBpublic\.totals/]);
  await dialog.getByRole("textbox").fill("public.totals");
  await expect(button(dialog, "Release")).toBeDisabled();
  await dialog.getByRole("textbox").fill("public.forgotten");
  await sql("ALTER VIEW forgotten RENAME TO renamed");
  await button(dialog, "Release").click();
  await expect(dialog.getByRole("alert")).toContainText("Its name is now public.renamed.");
  expect(await sql(releases)).toBe(0);

  await sql("ALTER VIEW renamed RENAME TO forgotten");
  await button(dialog, "Release").dblclick();
  await expect(page.getByText(/^Released|nothing was changed/)).toHaveText(["Released public.forgotten."]);
  await expect(row(page, "Readers", "public.forgotten")).toContainText("Left outIt was released by dba");
  expect(await sql(releases)).toBe(1);

  await row(page, "Readers", "public.forgotten").getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("public.forgotten");
  await button(page, "Release public.forgotten").click();
  await expect(dialog).toContainText("holds no log, so there is nothing to release");
});

test("the doctor fixes only what was confirmed", async ({ page, visit, database }) => {
  const { sql } = database;
  const codes = "SELECT string_agg(code, ' ' ORDER BY code) FROM tidemark.problems";
  await sql("DROP VIEW forgotten");
  await visit("/");
  await openSection(page, "Doctor");
  await expect(row(page, "Problems", "orphan_view")).toContainText(
    /public\.forgotten was dropped.*Drop what is left/,
  );
  const dialog = page.getByRole("dialog");
  await button(page, "Fix orphan_view of public.forgotten").click();
  await button(dialog, "Cancel").click();
  expect(await sql(codes)).toBe("orphan_dependency orphan_view");

  await button(page, "Fix all…").click();
  await sql("ALTER TABLE orders DISABLE TRIGGER USER");
  await addOrders(database, 10);
  await button(dialog, "Fix 2 problems").dblclick();
  await expect(page.getByText("Fixed 2 problems.")).toBeVisible();
  expect(await sql(codes)).toBe("broken_triggers");

  // Rows keep their places under the pointer.
  await page.mouse.move(0, 0);
  await button(page, "Fix broken_triggers of public.orders").click();
  await button(dialog, "Fix 1 problem").click();
  await expect(dialog).toBeHidden();
  await page.mouse.move(0, 0);
  await expect(panel(page, "Problems")).toContainText("public.totals is FAST, and its refreshes fail");
  await button(page, "Completely refresh public.totals").click();
  await expect(page.getByText("Refreshed public.totals: complete")).toBeVisible();
  await page.mouse.move(0, 0);
  await expect(panel(page, "Problems")).toContainText("No problems.");
  expect(await differingRows(database, "totals")).toBe(0);
});
