import { expect, test } from "vitest";
import { runRoundsOnce } from "../../maintenance/rounds/run-once";
import { loggedOrders } from "../../testing/logged-orders";
import { diagnose } from "./diagnose";
import { repairAll } from "./repair";

/** A view `v` that a role with no other right reads. */
async function withReader(options) {
  const t = await loggedOrders([]);
  await t.insert(3);
  await t.addView("v", options);
  const [reader, owner] = [await t.createRole(), await t.createRole()];
  await t.run(`GRANT SELECT ON v TO ${reader}`);
  const [admin, asReader] = [t.session("postgres"), t.session(reader)];
  return {
    ...t,
    admin,
    owner,
    read: () => asReader("TABLE v"),
    codes: async () => (await diagnose(t.db)).map(({ code }) => code),
  };
}

const fix = async ({ db }) => expect((await repairAll(db, await diagnose(db))).failed).toEqual([]);

test.each([
  ["a refresh", {}, (t) => t.refresh("v")],
  ["a refresh of a real-time view", { realTime: true }, (t) => t.refresh("v")],
  ["a maintenance round, even with no log", { refresh: "complete" }, (t) => runRoundsOnce(t.db)],
  ["the doctor", { realTime: true }, fix],
])("a view's new owner is lent its storage by %s, and the former loses it", async (_, options, mend) => {
  const t = await withReader(options);
  for (const owner of [t.owner, await t.createRole()]) {
    await t.admin(`ALTER VIEW v OWNER TO ${owner}`);
    await expect(t.read()).rejects.toThrow("permission denied");
    expect(await t.codes()).toEqual(["unlent_storage"]);
    await mend(t);
    expect([(await t.read()).length, await t.codes()]).toEqual([3, []]);
  }
  await t.admin(`DROP ROLE ${t.owner}`);
});

test("a view above one that has a new owner stays fast", async () => {
  const t = await withReader({});
  await t.addView("above", { query: "SELECT sum(orders) FROM v" });
  await t.admin(`ALTER VIEW v OWNER TO ${t.owner}; GRANT ${t.owner} TO dba`);
  await t.insert(2);
  expect([await t.refresh("v"), await t.refresh("above")]).toEqual(["fast", "fast"]);
  expect(await t.value("TABLE above")).toBe("5");
});

test("an owner who makes the view read more of Tidemark's schema is not lent that", async () => {
  const t = await withReader({});
  await t.admin(`ALTER VIEW v OWNER TO ${t.owner};
    CREATE OR REPLACE VIEW v AS SELECT o1 AS bucket, o2 AS orders, o3 AS total FROM tidemark.v1_result, tidemark.read_key`);
  await runRoundsOnce(t.db);
  expect(await t.value(`SELECT has_table_privilege('${t.owner}', 'tidemark.read_key', 'SELECT')`)).toBe(
    false,
  );
});

test.each([
  ["ALTER VIEW v SET (security_invoker = on)", "security_invoker", {}],
  ["REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA tidemark FROM PUBLIC", "closed_reads", { realTime: true }],
  ["REVOKE EXECUTE ON FUNCTION tidemark.suspend_jit FROM PUBLIC", "closed_reads", { realTime: true }],
])("%s is reported as %s, and only the doctor undoes it", async (change, code, options) => {
  const t = await withReader(options);
  await t.addView("other");
  await t.run(`ALTER VIEW other SET (security_invoker = off); ${change}`);
  await t.refresh("v");
  await runRoundsOnce(t.db);
  await expect(t.read()).rejects.toThrow("permission denied");
  expect(await t.codes()).toEqual([code]);
  await fix(t);
  await t.insert(1);
  expect([(await t.read()).length, await t.codes()]).toEqual([3, []]);
});
