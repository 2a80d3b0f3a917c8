import { copyFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { PATIENTLY } from "../cli/testing/cli";
import { connect, disconnect } from "../database/connect";
import { diagnose } from "../logs/doctor/diagnose";
import { newFolder, startIn, startTestCluster, type TestCluster } from "../testing/cluster";
import { openDatabase } from "../testing/database";
import { everyKindOfWrite, NEW_ORDER, SHOP, shop } from "../testing/shop";
import { baseBackup, runAsServer, standbyOf } from "../testing/standby";
import { expectEqualsQuery, refreshAndCompare } from "../testing/views";
import { refreshView } from "../views/refresh";

let primary: TestCluster;
beforeAll(async () => {
  primary = await startTestCluster({ max_prepared_transactions: "2", wal_keep_size: "1GB" });
});
afterAll(() => primary.remove());

const check = (run, method = "fast") => refreshAndCompare(run, "sales", "TABLE expected", method);

test("pg_upgrade keeps a view and its rows, takes writes, and rebuilds the view once", async () => {
  const { name, run } = await shop({ refresh: "fast" }, SHOP, primary.url());
  await run(NEW_ORDER);
  const folder = newFolder();
  const old = path.join(primary.folder, "data");
  const { binaries } = primary;
  await runAsServer(primary, folder, "initdb", [
    "-D",
    "data",
    "-U",
    "postgres",
    "-E",
    "UTF8",
    "--no-locale",
    "-N",
  ]);
  await primary.stop();
  await runAsServer(primary, folder, "pg_upgrade", [
    ...["-b", binaries, "-B", binaries, "-d", old, "-D", "data"],
    ...["-U", "postgres", "--no-sync", "--jobs=2"],
  ]).finally(primary.start);
  for (const file of ["password", "pg_hba.conf"])
    copyFileSync(path.join(old, file), path.join(folder, "data", file));
  writeFileSync(path.join(folder, "postgres.log"), "");
  const cluster = await startIn(folder, {});
  onTestFinished(cluster.remove);

  const upgraded = openDatabase(cluster.url(), name);
  expect(await upgraded.value("SELECT count(*) FROM sales")).toBe(3);
  for (const method of ["complete", "fast"]) {
    await upgraded.run(everyKindOfWrite());
    expect(await refreshView(upgraded.db, "sales")).toMatchObject({ method });
    await expectEqualsQuery(upgraded.run, "sales", "TABLE expected");
  }
  expect(await diagnose(upgraded.db)).toEqual([]);
});

test("a standby serves a view and its status, and once promoted goes on fast from what was pending", async () => {
  const database = await shop({}, SHOP, primary.url());
  const standby = await standbyOf(primary, database);
  await database.run(NEW_ORDER);
  await database.check();
  await standby.catchUp();
  await expectEqualsQuery(standby.run, "sales", "TABLE expected");

  await database.run(everyKindOfWrite());
  await database.run(`BEGIN; ${NEW_ORDER}; PREPARE TRANSACTION 'survivor'`);
  await database.session()(`BEGIN; ${NEW_ORDER}`);
  await standby.catchUp();
  expect(await standby.value("SELECT state FROM tidemark.views")).toBe("stale");
  expect(await standby.value("SELECT sum(row_count)::int FROM tidemark.logs")).toBe(8);
  await expect(refreshView(standby.db, "sales")).rejects.toMatchObject({ cause: { code: "25006" } });

  await standby.promote();
  await database.run("ROLLBACK PREPARED 'survivor'");
  await standby.run(NEW_ORDER);
  expect(await check(standby.run)).toMatchObject({ log_rows: 8 });
  await standby.run("SELECT tidemark.maintain()");
  await standby.run("COMMIT PREPARED 'survivor'");
  expect(await check(standby.run)).toMatchObject({ log_rows: 1 });
});

test("a point-in-time restore goes on fast from changes that the primary has purged since", async () => {
  const { name, run, value, session } = await shop({}, SHOP, primary.url());
  const folder = await baseBackup(primary);
  const [admin, late] = [session("postgres"), session()];
  await late(`BEGIN; ${NEW_ORDER}`);
  await run(everyKindOfWrite());
  await check(run);
  await run(NEW_ORDER);
  await admin("SELECT pg_create_restore_point('before')");
  await late("COMMIT");
  await check(run);
  expect(await value("SELECT tidemark.purge_log('orders')")).toBe(9);
  await admin("SELECT pg_switch_wal()");

  writeFileSync(path.join(folder, "data", "recovery.signal"), "");
  const cluster = await startIn(folder, {
    ...primary.settings,
    restore_command: `cp ${primary.folder}/data/pg_wal/%f %p`,
    recovery_target_name: "before",
    recovery_target_action: "promote",
  });
  onTestFinished(cluster.remove);
  const restored = openDatabase(cluster.url(), name);
  await expect.poll(() => restored.value("SELECT pg_is_in_recovery()"), PATIENTLY).toBe(false);
  await restored.run(everyKindOfWrite());
  expect(await check(restored.run)).toMatchObject({ log_rows: 4 + 1 });
});

test("a crash that empties an unlogged table is noticed, even if the table is logged again by then", async () => {
  const unlogged = await shop({}, SHOP.replace("TABLE orders", "UNLOGGED TABLE orders"), primary.url());
  const forAWhile = await shop({}, SHOP, primary.url());
  const logged = await shop({}, SHOP, primary.url());
  // Until a checkpoint, PostgreSQL 15 does not log the first numbers of a sequence copied from a template.
  await logged.session("postgres")("CHECKPOINT");
  await forAWhile.run("ALTER TABLE orders SET UNLOGGED");
  await logged.run(NEW_ORDER);
  await primary.crash();
  await primary.start();
  await forAWhile.session()("ALTER TABLE orders SET LOGGED");

  for (const { session } of [unlogged, forAWhile]) {
    expect(await session()("TABLE orders")).toEqual([]);
    expect(await check(session(), "force")).toMatchObject({ reason: expect.stringContaining("unlogged") });
  }
  expect(await check(logged.session())).toMatchObject({ log_rows: 1 });
});

test("a URL that names both hosts follows a failover", async () => {
  const database = await shop({}, SHOP, primary.url());
  const standby = await standbyOf(primary, database);
  const hosts = database.url.replace("@", `@${new URL(standby.url).host},`);
  const db = connect(`${hosts}?target_session_attrs=read-write`);
  onTestFinished(() => disconnect(db));
  await refreshView(db, "sales");
  await database.run(NEW_ORDER);
  await standby.catchUp();
  await primary.crash();
  await standby.promote();
  expect(await vi.waitFor(() => refreshView(db, "sales"), PATIENTLY)).toMatchObject({
    method: "fast",
    logRows: 1,
  });
});
