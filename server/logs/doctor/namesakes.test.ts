import { expect, test } from "vitest";
import { describeError } from "../../errors";
import { loggedOrders } from "../../testing/logged-orders";
import { psql } from "../../testing/programs";
import { refreshView } from "../../views/refresh";
import { rebindView } from "../../views/replace/rebind";
import { createScript } from "../../views/script/create-script";
import { verifyView } from "../../views/verify";
import { diagnose } from "./diagnose";
import { repairAll } from "./repair";

const RESET = "DROP SCHEMA public CASCADE; CREATE SCHEMA public; CREATE TABLE orders (amount integer)";
const view = { name: "totals", query: "SELECT count(*) FROM orders" };
const create = (t) => t.addView(view.name, view);
const runScript = async (t) => psql(t.url, (await createScript(t.db, view)).sql);

test.each([
  ["create", RESET, create],
  ["create", "DROP VIEW totals", create],
  ["a script", RESET, runScript],
])("%s after %s removes what was left under the name, and keeps its query", async (_, damage, make) => {
  const t = await loggedOrders();
  await t.run(damage);
  await make(t);
  await t.insert(2);
  expect([await t.refresh("totals"), await t.value("TABLE totals")]).toEqual(["fast", 2]);
  expect(await t.run("SELECT name, state FROM tidemark.views")).toEqual([
    { name: "public.totals", state: "fresh" },
  ]);
  expect(await diagnose(t.db)).toEqual([]);
  expect(await t.run("SELECT detail FROM tidemark.audit WHERE action = 'drop'")).toEqual([
    { detail: expect.stringContaining("FROM orders GROUP BY 1") },
  ]);
});

test("a dropped view is an orphan once another has its name, and the repair spares that one", async () => {
  const t = await loggedOrders();
  await t.run(RESET);
  await t.addView("other");
  expect((await diagnose(t.db))[0]).toMatchObject({ code: "needs_rebind" });
  await t.run("ALTER VIEW other RENAME TO totals");
  const findings = await diagnose(t.db);
  expect(findings[0]).toMatchObject({ code: "orphan_view", viewId: 1 });
  await repairAll(t.db, findings);
  expect([await diagnose(t.db), await t.run("SELECT id FROM tidemark.views")]).toEqual([[], [{ id: 2 }]]);
});

test.each(["DROP VIEW totals", "ALTER VIEW totals RENAME TO plain"])(
  "a view that CREATE OR REPLACE VIEW overwrote is said to be that, and is rebound after %s",
  async (makeWay) => {
    const t = await loggedOrders();
    await t.run("CREATE OR REPLACE VIEW totals AS SELECT 1 AS bucket, 2::int8 AS orders, 3::int8 AS total");
    await t.insert(2);
    const replaced = "was replaced by a plain view";
    expect((await diagnose(t.db))[0]).toMatchObject({
      message: expect.stringContaining(`public.totals ${replaced}`),
      repair: expect.stringContaining("drop or rename what has its name"),
    });
    expect(await t.value("SELECT state_reason FROM tidemark.views")).toContain(replaced);
    for (const command of [refreshView, verifyView, rebindView]) {
      expect(await command(t.db, "totals").catch(describeError)).toMatchObject({
        message: expect.stringContaining(replaced),
        hint: expect.stringMatching(/^Drop or rename that/),
      });
    }
    await t.run(makeWay);
    await rebindView(t.db, "totals");
    expect([await t.isRight("totals"), await diagnose(t.db)]).toEqual([true, []]);
  },
);
