import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { addOrders, createShop } from "./support/shop";
import { button, offerPurge, submitSetting } from "./support/steps";

const PAGES = [
  "/sign-in",
  "/",
  "/logs",
  "/logs/1",
  "/views",
  "/views/1",
  "/views/1/query",
  "/views/new",
  "/native",
  "/graph",
  "/scheduler",
  "/retention",
  "/rounds",
  "/alerts",
  "/audit",
  "/doctor",
];

const SCREENS = [
  { colorScheme: "light", viewport: { width: 1280, height: 800 } },
  { colorScheme: "dark", viewport: { width: 375, height: 700 } },
] as const;

async function expectUsableAsItIs(page: Page): Promise<void> {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await axe.analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${page.url()} ${id} ${html}`)))
    .toEqual([]);
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth), page.url())
    .toBe(true);
  const cutOff = (buttons: Element[]): string[] =>
    buttons
      .filter((button) => button.getBoundingClientRect().right > window.innerWidth)
      .map((button) => button.outerHTML);
  expect.soft(await page.getByRole("button").evaluateAll(cutOff), page.url()).toEqual([]);
}

async function expectUsable(page: Page): Promise<void> {
  for (const { colorScheme, viewport } of SCREENS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    // Buttons fade to their new colours, and charts take their new width a frame later.
    await page.evaluate(async () => {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      for (const animation of document.getAnimations())
        if (animation instanceof CSSTransition) animation.finish();
    });
    await expectUsableAsItIs(page);
  }
}

async function expectUsableDialog(page: Page, opener: Locator): Promise<void> {
  await opener.click();
  await expect(page.getByRole("dialog")).not.toContainText("Loading…");
  await expectUsable(page);
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();
}

test.describe.configure({ mode: "parallel" });

test.beforeEach(async ({ database }) => {
  await createShop(database, ["totals", "a_very_long_name_that_has_no_space_at_which_a_line_could_break"]);
  await addOrders(database, 10);
  await database.sql(
    "UPDATE tidemark.settings SET cap_floor = 1, cap_ratio = 0, default_stats_level = 'advanced'",
  );
  await database.sql("SELECT tidemark.refresh('totals'), tidemark.save_alerts()");
  await database.sql("CREATE TABLE tidemark.log_99 ()");
  await database.sql("CREATE MATERIALIZED VIEW native AS TABLE orders");
});

test("every page fits and has no serious axe finding, wide and light or narrow and dark", async ({
  page,
  visit,
}) => {
  for (const pathname of PAGES) {
    await visit(pathname);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await expect(page.getByText("Loading…")).toHaveCount(0);
    await expectUsable(page);
  }
  expect((await page.getByRole("banner").boundingBox())?.height).toBeLessThan(125);
});

test("so does every kind of dialog and form, and the keyboard returns from it", async ({ page, visit }) => {
  await visit("/doctor");
  await expectUsableDialog(page, button(page, "Fix stray_log of tidemark.log_99"));
  await visit("/views/1");
  await expectUsableDialog(page, button(page, "Details").first());
  await expectUsableDialog(page, button(page, "Release public.totals"));
  await expectUsableDialog(page, button(page, "Purge statistics…"));
  await expectUsableDialog(page, button(page, "Edit the schedule"));
  await offerPurge(page, "public.orders");
  await expectUsable(page);
  await page.keyboard.press("Escape");
  await submitSetting(page, "size cap", "lots");
  await expect(page.locator("form").getByRole("alert")).toBeVisible();
  await expectUsable(page);
});
