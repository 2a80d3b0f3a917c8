import { expect, test } from "./support/fixtures";
import { addOrders, createOrders, differingRows, TOTALS } from "./support/shop";
import { button, row } from "./support/steps";

test("a native view is adopted after a dry run and ejected, and one that cannot be fast is scheduled", async ({
  page,
  visit,
  database,
}) => {
  const { sql } = database;
  await createOrders(database);
  await sql(`CREATE MATERIALIZED VIEW totals AS ${TOTALS}`);
  await sql("CREATE MATERIALIZED VIEW lottery AS SELECT random() FROM orders");
  await sql("CREATE PROCEDURE nightly() LANGUAGE plpgsql AS 'BEGIN REFRESH MATERIALIZED VIEW totals; END'");
  const logs = (): Promise<unknown> => sql("SELECT count(*) FROM tidemark.logs");
  const listed = (name: string) => row(page, "Native materialized views", `public.${name}`);
  const dialog = page.getByRole("dialog");
  await visit("/");
  await page.getByRole("link", { name: "See which could be adopted" }).click();
  await expect(listed("lottery")).toContainText(/Complete only.*random/);

  await button(page, "Adopt public.totals").click();
  await dialog.getByRole("radio", { name: "Replace it" }).click();
  await button(dialog, "Dry run").click();
  await expect(dialog).toContainText(/These calls must change.*nightly/s);
  await dialog.getByRole("radio", { name: "Keep REFRESH working" }).click();
  await button(dialog, "Dry run").click();
  await expect(dialog).toContainText("The dry run passed");
  expect(await logs()).toBe(0);
  await button(dialog, "Adopt").click();
  await expect(listed("totals")).toContainText("Adopted");
  await addOrders(database, 5);
  await sql("CALL nightly()");
  expect([await logs(), await differingRows(database, "totals")]).toEqual([1, 0]);

  await button(page, "Eject public.totals").click();
  await dialog.getByRole("textbox").fill("public.totals");
  await button(dialog, "Eject").click();
  await expect(listed("totals")).toContainText("Could refresh fast");
  expect(await logs()).toBe(0);

  await button(page, "Schedule public.lottery").click();
  await dialog.getByLabel("Target lag", { exact: true }).fill("1 hour");
  await button(dialog, "Save").click();
  await listed("lottery").getByRole("link").click();
  await button(page, "Refresh public.lottery").click();
  await expect(page.getByText("Refreshed public.lottery: complete")).toBeVisible();
  expect(await sql("SELECT count(*) FROM lottery")).toBe(5005);
});
