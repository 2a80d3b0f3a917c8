import { expect, onTestFinished, test } from "vitest";
import { connect, disconnect } from "../database/connect";
import { describeError } from "../errors";
import { diagnose } from "../logs/doctor/diagnose";
import { runRoundsOnce } from "../maintenance/rounds/run-once";
import { ejectView } from "../native/eject";
import { testDatabase } from "../testing/database";
import { everyKindOfWrite, NEW_ORDER, SALES, SHOP, shop } from "../testing/shop";
import { expectEqualsQuery, refreshAndCompare } from "../testing/views";
import { createView } from "../views/create";
import { dropView } from "../views/drop";
import { explainQuery } from "../views/explain";
import { refreshView } from "../views/refresh";
import { unbindTable } from "../views/replace/rebind";
import { verifyView } from "../views/verify";

test("a view over tables of two owners is fast while the catalog's owner is a member of both", async () => {
  const { db, run, session, createRole, value } = await testDatabase();
  const [sales, crm] = [await createRole(), await createRole()];
  const admin = session("postgres");
  await admin(`${SHOP}; ALTER TABLE orders OWNER TO ${sales}; ALTER TABLE customers OWNER TO ${crm};
               GRANT SELECT ON orders, customers TO dba; GRANT ${sales} TO dba`);
  const view = { name: "sales", query: SALES };
  await expect(createView(db, { ...view, refresh: "fast" })).rejects.toThrow(`GRANT ${crm} TO dba`);
  await admin(`GRANT ${crm} TO dba`);
  await createView(db, view);
  const write = async () => {
    await session(sales)(everyKindOfWrite());
    await session(crm)("UPDATE customers SET region = region || 'x' WHERE id < 5");
  };
  await write();
  await refreshAndCompare(run, "sales", SALES);

  await admin(`REVOKE ${crm} FROM dba`);
  await write();
  expect(await refreshAndCompare(run, "sales", SALES, "force")).toMatchObject({
    reason: expect.stringContaining(`belongs to ${crm}`),
  });
  await admin(`REVOKE SELECT ON customers FROM dba`);
  await write();
  await expect(run("SELECT tidemark.refresh('sales')")).rejects.toThrow(
    "permission denied for table customers",
  );

  await admin(`GRANT ${crm} TO dba`);
  await dropView(db, "sales");
  expect(await value("SELECT count(*) FROM pg_trigger WHERE tgname ~ '^tidemark'")).toBe(0);
});

test("once a table has another owner, the doctor and whatever would remove its log say why and give the GRANT", async () => {
  const { db, run, session, createRole } = await testDatabase();
  const [other, admin] = [await createRole(), session("postgres")];
  await run(`CREATE TABLE "O o" (n int)`);
  await createView(db, { name: "v", query: `SELECT n FROM "O o"` });
  await admin(`ALTER TABLE "O o" OWNER TO postgres`);
  expect(await diagnose(db)).toMatchObject([{ hint: expect.stringContaining(`public."O o" OWNER TO dba;`) }]);

  await admin(`ALTER TABLE "O o" OWNER TO ${other}; GRANT SELECT ON "O o" TO dba`);
  const grant = `GRANT ${other} TO dba;`;
  const said = {
    message: expect.stringContaining(`public."O o" belongs to ${other}`),
    hint: expect.stringContaining(grant),
  };
  expect(await diagnose(db)).toMatchObject([{ code: "foreign_owner", ...said }]);
  expect(await dropView(db, "v").catch(describeError)).toMatchObject(said);
  expect(await ejectView(db, "v").catch(describeError)).toMatchObject(said);
  expect(await unbindTable(db, `"O o"`).catch(describeError)).toMatchObject(said);
  await admin(grant);
  expect(await diagnose(db)).toEqual([]);
  await dropView(db, "v");
});

test("the owner of a partitioned table can add partitions, and after a maintenance round so can its next owner", async () => {
  const { db, run, session, createRole } = await testDatabase();
  const [first, next] = [await createRole(), await createRole()];
  const admin = session("postgres");
  await admin(`CREATE TABLE t (n int, m int) PARTITION BY LIST (n); ALTER TABLE t OWNER TO ${first};
               GRANT ${first}, ${next} TO dba; GRANT CREATE ON SCHEMA public TO PUBLIC`);
  await createView(db, { name: "v", query: "SELECT n FROM t" });
  await createView(db, { name: "wider", query: "SELECT m FROM t" });
  await session(first)("CREATE TABLE one PARTITION OF t FOR VALUES IN (1); INSERT INTO t VALUES (1)");
  await admin(`ALTER TABLE t OWNER TO ${next}`);
  await runRoundsOnce(db);
  await session(next)("CREATE TABLE two PARTITION OF t FOR VALUES IN (2); INSERT INTO t VALUES (2)");
  await refreshAndCompare(run, "v", "SELECT n FROM t", "force");
});

test("a role that was granted the view alone reads it, and neither its tables nor its storage", async () => {
  const { run, session, createRole, check } = await shop();
  const role = await createRole();
  await run(`GRANT SELECT ON sales TO ${role}; ${NEW_ORDER}`);
  await check();
  const reader = session(role);
  expect(await reader("TABLE sales ORDER BY 1")).toEqual(await run("TABLE expected ORDER BY 1"));
  for (const hidden of ["orders", "tidemark.v1_result", "tidemark.log_1", "tidemark.log_1_stone_0"]) {
    await expect(reader(`TABLE ${hidden}`)).rejects.toThrow("permission denied");
  }
});

test("a role that was granted tidemark.refresh() refreshes, and gains no sight of a log", async () => {
  const { run, session, createRole } = await shop();
  const role = await createRole();
  await run(
    `GRANT USAGE ON SCHEMA tidemark TO ${role}; GRANT EXECUTE ON FUNCTION tidemark.refresh TO ${role}; ${NEW_ORDER}`,
  );
  await session(role)("SELECT tidemark.refresh('sales', 'fast')");
  await expectEqualsQuery(run, "sales", SALES);
  await expect(session(role)("TABLE tidemark.log_2")).rejects.toThrow("permission denied");
});

test("rows that row security hides from the catalog's owner never enter a view", async () => {
  const { db, run, value, session } = await testDatabase();
  const admin = session("postgres");
  await run(`${SHOP}; CREATE POLICY cheap ON orders USING (total < 50)`);
  await createView(db, { name: "totals", query: "SELECT max(total) FROM orders" });
  await run("ALTER TABLE orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");
  for (const total of [900, 1000]) {
    await admin(`INSERT INTO orders (total) VALUES (${total}); SELECT tidemark.refresh('totals')`);
    expect(await value("TABLE totals")).toBe(40);
  }
  await run("ALTER TABLE orders DISABLE ROW LEVEL SECURITY; SELECT tidemark.refresh('totals')");
  expect(await value("TABLE totals")).toBe(1000);
});

test("a definition's code runs as the catalog's owner, even when a superuser gives the command", async () => {
  const { run, urlFor } = await testDatabase();
  await run(`${SHOP}; CREATE FUNCTION as_owner(n int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
    IF user <> 'dba' THEN RAISE 'ran as %', user; END IF; RETURN n; END $$`);
  const admin = connect(urlFor("postgres"));
  onTestFinished(() => disconnect(admin));
  const query = "SELECT as_owner(total), as_owner(1) AS folded FROM orders";
  await explainQuery(admin, query);
  await createView(admin, { name: "v", query });
  for (const method of ["fast", "complete"] as const) {
    await run(NEW_ORDER);
    expect(await refreshView(admin, "v", { method })).toMatchObject({ method, rowsAdded: 1 });
  }
  await run(NEW_ORDER);
  expect(await verifyView(admin, "v")).toMatchObject({ equal: true });
});
