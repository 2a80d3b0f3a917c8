import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures";
import { createShop } from "./support/shop";
import { button, row, rows } from "./support/steps";

test("a scheduled verification raises an alert, which is exported, muted and audited", async ({
  page,
  visit,
  database,
  server,
  request,
}) => {
  await createShop(database);
  const view = String(await database.sql("SELECT name FROM tidemark.views WHERE id = 1"));
  await database.sql("DELETE FROM tidemark.v1_result");
  await visit("/alerts");
  const dialog = page.getByRole("dialog");
  await button(page, "Add a view").click();
  await dialog.getByLabel("View", { exact: true }).fill(view);
  await button(dialog, "Save").click();
  await expect(row(page, "Verifications", view)).toContainText("Differs", { timeout: 30_000 });
  await database.sql("UPDATE tidemark.alert_checks SET next_at = now()");
  const alert = rows(page, "Alerts").filter({ hasText: "Verify found a difference" });
  await expect(alert).toContainText("Firing", { timeout: 30_000 });

  expect((await request.get(`${server.origin}/metrics`)).status()).toBe(401);
  const headers = { Authorization: `Bearer ${new URL(server.url).searchParams.get("token")}` };
  const metrics = await (await request.get(`${server.origin}/metrics`, { headers })).text();
  expect(metrics).toContain(`tidemark_view_verify_differs{database="default",view="${view}"} 1`);

  await alert.getByRole("button").click();
  await dialog.getByLabel("Reason").fill("<b>known</b>");
  await button(dialog, "Mute").click();
  await expect(alert).toContainText("Muted");
  await expect(rows(page, "Mutes")).toContainText("dba for admin: <b>known</b>");
  await button(page, "Unmute").click();
  await expect(alert).not.toContainText("Muted");

  await visit("/audit?source=dashboard&order=oldest");
  await expect(rows(page, "Entries")).toHaveText([/dba for admin.*alter/, /mute.*<b>known<\/b>/, /unmute/]);
});

test("the audit's filters are in the URL, and its CSV follows them", async ({ page, visit, database }) => {
  await database.sql(
    `SELECT tidemark.write_audit('policy', '=t' || n, NULL) FROM generate_series(1, 30) AS n`,
  );
  await database.sql("UPDATE tidemark.audit SET at = at - interval '2 days' WHERE subject = '=t1'");
  await visit("/audit");
  await page.getByLabel("Action", { exact: true }).selectOption("policy");
  await page.getByRole("radio", { name: "24h" }).click();
  await expect(page.getByText("1–25 of 29")).toBeVisible();
  await button(page, "Next").click();
  await expect(page).toHaveURL(/page=2/);
  await page.reload();
  await expect(rows(page, "Entries")).toHaveText([/=t5/, /=t4/, /=t3/, /=t2/]);

  await page.getByRole("radio", { name: "Between" }).click();
  await page.getByLabel("Until").fill(new Date(Date.now() - 86_400_000).toISOString().slice(0, 16));
  await expect(rows(page, "Entries")).toHaveText([/=t1/]);
  const download = page.waitForEvent("download");
  await button(page, "Export CSV").click();
  const lines = readFileSync(await (await download).path(), "utf8")
    .trim()
    .split("\n");
  expect(lines.slice(1)).toEqual([expect.stringContaining(`"dba","sql","policy","'=t1"`)]);
});
