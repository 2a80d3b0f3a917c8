import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { readLogPolicy, setSystemPolicy } from "../policy/policy";
import { purgeStep } from "../purge/step";
import { pauseOf } from "./throttled";

async function withBatches(): Promise<LoggedOrders & { step(): Promise<number> }> {
  const t = await loggedOrders();
  await setSystemPolicy(t.db, { batchRows: "64", pause: "100ms" });
  await t.consume(2000);
  return { ...t, step: async () => (await purgeStep(t.db, 1)).rows };
}

test("a step that times out is undone and slows the purge, which then recovers", async () => {
  const t = await withBatches();
  await setSystemPolicy(t.db, { stepTimeout: "100ms" });
  await t.run(`
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); RETURN NULL; END';
    CREATE TRIGGER stall AFTER DELETE ON tidemark.log_1_stone_0 EXECUTE FUNCTION stall()`);
  expect([await t.step(), await t.step(), await t.logRows()]).toEqual([0, 0, 2000]);
  expect([await pauseOf(t.db, 1), (await readLogPolicy(t.db, 1)).slowdown]).toEqual([400, 2]);

  await t.run("DROP FUNCTION stall CASCADE");
  await setSystemPolicy(t.db, { stepTimeout: "default" });
  expect([await t.step(), await t.step(), await t.step(), await t.step()]).toEqual([16, 32, 64, 64]);
  expect(await pauseOf(t.db, 1)).toBe(100);
});

test("a slowdown has a floor, and wears off while the log is idle", async () => {
  const t = await withBatches();
  await t.run("SELECT tidemark.adjust_throttle(1, true) FROM generate_series(1, 20)");
  expect(await t.value("SELECT batch_rows FROM tidemark.throttle(1)")).toBe(1);
  await t.run("UPDATE tidemark.mlogs SET slowed_at = now() - interval '6 minutes'");
  expect(await t.step()).toBe(64);
});

test("the purge slows down while a replica is behind, and recovers when it has caught up", async () => {
  const t = await withBatches();
  const folder = mkdtempSync(path.join(tmpdir(), "tidemark-wal-"));
  const superuser = t.session("postgres");
  await superuser("SELECT pg_create_physical_replication_slot('throttle', true)");
  const options = ["--slot=throttle", "--synchronous", "-D", folder, "-d", t.urlFor("postgres")];
  const replica = spawn(path.join(inject("postgresBinaries"), "pg_receivewal"), options, { stdio: "ignore" });
  const isActive = "SELECT active FROM pg_replication_slots WHERE slot_name = 'throttle'";
  onTestFinished(async () => {
    replica.kill("SIGKILL");
    await once(replica, "exit");
    await expect.poll(() => t.value(isActive), { timeout: 30_000 }).toBe(false);
    await superuser("SELECT pg_drop_replication_slot('throttle')");
    rmSync(folder, { recursive: true });
  });
  await expect.poll(() => t.value(isActive), { timeout: 30_000 }).toBe(true);
  await setSystemPolicy(t.db, { maxReplicaLag: "8MB" });

  replica.kill("SIGSTOP");
  await t.run("SELECT pg_logical_emit_message(true, 'filler', repeat('x', 10000000))");
  expect([await t.step(), await t.step(), await t.step()]).toEqual([64, 32, 16]);

  replica.kill("SIGCONT");
  await expect.poll(t.step, { timeout: 30_000 }).toBe(64);
});
