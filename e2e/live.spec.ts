import { readFileSync } from "node:fs";
import { createView } from "../server/views/create";
import { expect, test } from "./support/fixtures";
import { addOrders, createShop, TOTALS } from "./support/shop";
import { button, fact, openSection, openView, panel, row, rows } from "./support/steps";

test("live updates change values, but move no row under the pointer and wipe or overwrite no edit", async ({
  page,
  visit,
  database,
}) => {
  await createShop(database, ["first", "second"]);
  await addOrders(database, 10);
  await visit("/views?order=worst");
  await expect(rows(page, "Views")).toHaveText([/public\.first/, /public\.second/]);
  await rows(page, "Views").first().hover();
  await database.sql("SELECT tidemark.refresh('first')");
  await expect(rows(page, "Views")).toHaveText([/public\.firstFresh/, /public\.second/]);
  await page.mouse.move(0, 0);
  await expect(rows(page, "Views")).toHaveText([/public\.second/, /public\.first/]);

  await openSection(page, "Retention");
  const edited = row(page, "Retention periods", "public.second");
  await edited.getByRole("button", { name: /^Edit/ }).click();
  await edited.getByRole("textbox").fill("12");
  await createView(database.db, { name: "earlier", query: TOTALS });
  await database.sql("SELECT tidemark.set_retention('second', 90)");
  await expect(edited).toContainText("Overridden");
  await expect(edited.getByRole("textbox")).toHaveValue("12");
  await expect(rows(page, "Retention periods")).toHaveCount(2);
  const period = (): Promise<unknown> =>
    database.sql("SELECT retention_period FROM tidemark.views WHERE name = 'public.second'");
  await button(edited, "Save").click();
  await expect(edited.getByRole("alert")).toContainText("It is now “90 days”.");
  expect(await period()).toBe(90);
  await button(edited, "Save").click();
  await expect(edited).toContainText("12 days");
  expect(await period()).toBe(12);
  await page.getByLabel("Filter by name").fill("EARL");
  await expect(rows(page, "Retention periods")).toHaveText([/public\.earlier/]);
  await expect(page).toHaveURL(/search=EARL/);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export CSV").click()]);
  expect(download.suggestedFilename()).toBe("tidemark-retention.csv");
  expect(readFileSync(await download.path(), "utf8")).toMatch(
    /^\uFEFF"name",.*\n"public.earlier",31,true,1,".*Z"\n$/,
  );
});

test("a failed panel, a lost database and a lost server are each shown as such", async ({
  page,
  visit,
  server,
  database,
}) => {
  const { admin, name } = database;
  await createShop(database);
  await visit("/");
  await openView(page, "public.totals");
  const summary = panel(page, "Summary");

  const blocker = database.session();
  await blocker("BEGIN");
  await blocker("LOCK tidemark.view_samples");
  await expect(panel(page, "View lag").getByRole("alert")).toContainText("lock");
  await addOrders(database, 5);
  await expect(fact(summary, "State")).toContainText("Stale");
  await blocker("ROLLBACK");
  await expect(panel(page, "View lag").getByRole("alert")).toBeHidden();

  await admin(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await admin(`SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE datname = '${name}'`);
  await expect(page.getByText("Disconnected")).toBeVisible();
  await expect(summary).toContainText("out of date");
  await admin(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
  await expect(page.locator("main").getByRole("alert")).toHaveCount(0);

  await server.stop();
  await expect(page.getByText("The Tidemark server did not answer.").first()).toBeVisible();
  await expect(summary).toContainText("out of date");
});

test("a stopped sampler, a gap in samples and a failed round are not green", async ({
  page,
  visit,
  database,
}) => {
  const { sql, holdJob } = database;
  for (const job of ["view samples", "log_purge"]) await holdJob(job);
  await createShop(database, []);
  await createView(database.db, { name: "totals", query: TOTALS });
  await sql("UPDATE tidemark.mviews SET created_at = now() - interval '1 day'");
  await sql(`INSERT INTO tidemark.view_samples (view_id, sampled_at, lag_seconds)
             SELECT 1, now() - n * interval '10 seconds', 0 FROM generate_series(30, 60) n`);
  await sql(`INSERT INTO tidemark.rounds (task, round, status, started_at, finished_at, cost_ms, error_code, error_message)
             VALUES ('log_purge', 1000, 'fail', now(), now(), 1, '53100', 'The disk is full')`);
  await sql("INSERT INTO tidemark.tasks (task) VALUES ('log_purge') ON CONFLICT DO NOTHING");
  await visit("/");
  await expect(page.getByText("The sampler has stopped")).toBeVisible();
  await expect(panel(page, "View lag")).toContainText("no samples were taken");
  const verdicts = panel(page, "Verdicts").getByRole("listitem");
  await expect(verdicts).toHaveText([/^Problem.*round failed/, /^Note/, /^Note.*within its target/]);
  await verdicts.first().getByRole("link").click();
  await expect(rows(page, "Round logs").first()).toContainText(/Failed.*The disk is full \(53100\)/);
});
