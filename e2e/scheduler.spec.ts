import { createView } from "../server/views/create";
import { expect, test } from "./support/fixtures";
import { addOrders, createOrders, differingRows, TOTALS } from "./support/shop";
import { button, editSetting, fact, openLog, openSection, panel, row } from "./support/steps";

test("after capture was stopped, a large rebuild waits for approval, and a refresh can be cancelled", async ({
  page,
  visit,
  database,
}) => {
  await createOrders(database);
  await createView(database.db, { name: "totals", query: TOTALS, targetLag: "1s" });
  await visit("/scheduler");
  await expect(fact(panel(page, "Summary"), "State")).toContainText("Running");
  await editSetting(page, "large rebuild threshold", "0s");
  await button(page, "Pause the scheduler").click();

  await openLog(page, "public.orders");
  await expect(page.getByText("The scheduler is paused.")).toBeVisible();
  await button(page, "Stop capture…").click();
  await page.keyboard.type("public.orders\n");
  await expect(page.getByText("Capture has been stopped since")).toBeVisible();
  await addOrders(database, 3);

  await openSection(page, "Overview");
  const verdicts = panel(page, "Verdicts");
  await expect(verdicts.getByRole("listitem").first()).toContainText("Capture of public.orders is stopped.");
  await button(verdicts, "Resume capture of public.orders").click();
  await button(verdicts, "Resume the scheduler").click();
  await expect(verdicts).toContainText(/public.totals waits for approval.It is expected to take \d/);
  expect(await differingRows(database, "totals")).toBe(6);

  await openSection(page, "Scheduler");
  await button(
    row(page, "Waiting rebuilds", "public.totals"),
    "Approve the complete refresh of public.totals",
  ).click();
  await expect.poll(() => differingRows(database, "totals")).toBe(0);

  await createView(database.db, { name: "slow", query: "SELECT pg_sleep(600)::text", withData: false });
  const refreshing = database
    .session()("SELECT tidemark.refresh('slow')")
    .catch((error) => error.code);
  await button(page, "Cancel the refresh of public.slow").click();
  expect(await refreshing).toBe("57014");
});
