import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { connect, disconnect } from "../server/database/connect";
import { closedPort } from "../server/testing/closed-port";
import { startRelay } from "../server/testing/relay";
import { createView } from "../server/views/create";
import { expect, INSTALLED, type TestDatabase } from "./support/fixtures";
import { addOrders, createOrders, createShop, differingRows, TOTALS } from "./support/shop";
import { button, openSection, refreshView, row, signIn } from "./support/steps";
import { test } from "./support/team";

const SECOND = "Lager Köln";

test("two tabs keep to their own databases, while one database is down and another hangs", async ({
  page,
  context,
  cluster,
  database: shop,
  serveWith,
}) => {
  await shop.admin(`CREATE DATABASE ${shop.name}_stock OWNER dba TEMPLATE ${INSTALLED}`);
  const url = cluster.url("dba", `${shop.name}_stock`);
  const db = connect(url);
  const stock: TestDatabase = {
    ...shop,
    db,
    sql: async (text) => Object.values((await db.execute(text))[0] ?? {})[0],
  };
  const relay = await startRelay(shop.url);
  try {
    await createShop(shop);
    await createOrders(stock);
    await createView(db, { name: "totals", query: TOTALS, targetLag: null });
    await createView(db, { name: "only_in_stock", query: TOTALS, targetLag: "1s" });
    await Promise.all([addOrders(shop, 10), addOrders(stock, 10)]);
    const server = await serveWith({
      databases: [
        { name: "down", url: Object.assign(new URL(url), { port: closedPort }).href },
        { name: "hanging", url: relay.url },
        { name: "shop", url: shop.url },
        { name: SECOND, url },
      ],
    });
    await signIn(page, server.url);
    const line = (name: string): ReturnType<typeof row> => row(page, "Databases", name);
    await expect(line("hanging").getByRole("cell").nth(4)).toHaveText("1");
    relay.freeze();
    await expect(line("down")).toContainText("Unreachable");
    await expect(line(SECOND).getByRole("cell").nth(4)).toHaveText("2");
    expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);

    const other = await context.newPage();
    await line("shop").getByRole("link").click();
    await openSection(page, "Views");
    await other.goto(page.url());
    await button(other, "Database: shop").click();
    await other.getByRole("menuitem", { name: SECOND }).click();
    await expect(row(other, "Views", "public.only_in_stock")).toBeVisible();
    await expect(other).toHaveTitle(`Views · ${SECOND} · Tidemark`);
    await expect(row(page, "Views", "public.only_in_stock")).toHaveCount(0);

    await test.step("an export, an action and the links stay in their tab's database", async () => {
      const [download] = await Promise.all([
        other.waitForEvent("download"),
        button(other, "Export CSV").first().click(),
      ]);
      expect(readFileSync(await download.path(), "utf8")).toContain("only_in_stock");
      await refreshView(page, "public.totals");
      await expect(page).toHaveTitle(/ · shop · /);
      expect(await differingRows(shop, "totals")).toBe(0);
      expect(await differingRows(stock, "totals")).toBeGreaterThan(0);
      await refreshView(other, "public.totals");
      expect(await differingRows(stock, "totals")).toBe(0);
      const named = (links: HTMLAnchorElement[]): unknown[] =>
        links.map(({ href }) => new URL(href).searchParams.get("db"));
      expect(new Set(await other.getByRole("link").evaluateAll(named))).toEqual(new Set([SECOND]));
    });

    await test.step("each database is maintained", async () => {
      await addOrders(stock, 10);
      await expect.poll(() => differingRows(stock, "only_in_stock")).toBe(0);
      for (const { sql } of [shop, stock])
        await expect.poll(() => sql("SELECT count(*) FROM tidemark.rounds")).toBeGreaterThan(0);
      expect(server.output()).toMatch(/Cannot reach.*"database":"down"/);
    });

    await test.step("a request that names no database falls on none", async () => {
      const status = async (path: string): Promise<number> =>
        (await page.request.get(server.origin + path)).status();
      expect([await status("/api/views"), await status("/api/views?db=gone")]).toEqual([400, 404]);
      await page.goto(`${server.origin}/views/1`);
      await expect(page.getByText("That link names no database.")).toBeVisible();
    });

    await expect(line("hanging")).toContainText("The database does not answer.");
    expect(server.output() + (await page.content())).not.toContain(cluster.password);
    relay.mend();
    await expect(line("hanging").getByRole("cell").nth(4)).toHaveText("1");
  } finally {
    relay.close();
    await disconnect(db);
  }
});
