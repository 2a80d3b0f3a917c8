import { expect, inject, onTestFinished, test, vi } from "vitest";
import { connect, disconnect } from "../../database/connect";
import { ManualClock } from "../../maintenance/testing/manual-clock";
import { testDatabase } from "../../testing/database";
import { startReceiver } from "../testing/receiver";
import { checkAlerts } from "./check";
import { deliver } from "./deliver";
import { mute } from "./mute";
import { OutageWatch, STAND_BY_MS } from "./outage";

async function twoServers() {
  const t = await testDatabase();
  const name = await t.value("SELECT current_database()");
  const admin = connect(inject("superuserUrl"));
  onTestFinished(() => disconnect(admin));
  const receiver = await startReceiver();
  const context = { db: t.db, clock: new ManualClock() };
  const sender = { database: "shop" };
  await mute(t.db, { kind: "scheduler_silent", duration: "1 day" });
  await checkAlerts(context, "one");
  const servers = ["one", "two"].map((id) => new OutageWatch(t.db, id, sender, [receiver]));
  const after = async (ms, running = servers) => {
    context.clock.time += ms;
    for (const server of running) await server.look(context.clock.time);
  };
  const setOpen = async (isOpen) => {
    await admin.execute(`ALTER DATABASE ${name} ALLOW_CONNECTIONS ${isOpen}`);
    if (!isOpen)
      await admin.execute(
        `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '${name}'`,
      );
  };
  const carryOn = async () => {
    // The driver repeats a failure to connect for up to a second.
    await vi.waitFor(() => t.db.execute("SELECT"), { timeout: 20_000 });
    for (let minutes = 0; minutes < 4; minutes++) {
      await after(60_000);
      await checkAlerts(context, "one");
      await deliver(context, sender, receiver);
    }
  };
  await after(0);
  const headings = () => receiver.messages.map((text) => text.split("\n")[1]);
  return { ...t, receiver, servers, after, setOpen, carryOn, headings };
}

test("a lost database is announced by one server, with retries, and resolved when it is back", async () => {
  const t = await twoServers();
  await t.setOpen(false);
  await t.after(5000);
  await t.after(5000);
  expect(t.receiver.requests).toEqual([]);
  t.receiver.answer = { status: 503 };
  await t.after(30_000);
  t.receiver.answer = { status: 200 };
  await t.after(10_000);
  await t.after(300_000);
  expect(t.headings()).toEqual(["FIRING: Database lost"]);
  await t.setOpen(true);
  await t.carryOn();
  expect(t.headings()).toEqual(["FIRING: Database lost", "RESOLVED: Database lost"]);
});

test("when the watching server went down with the database, another speaks up in the end", async () => {
  const t = await twoServers();
  await t.setOpen(false);
  await t.after(5000, t.servers.slice(1));
  await t.after(STAND_BY_MS, t.servers.slice(1));
  expect(t.headings()).toEqual(["FIRING: Database lost"]);
});

test("an outage that the watching server missed is reported once it is over", async () => {
  const t = await twoServers();
  t.servers.shift();
  await t.setOpen(false);
  await t.after(5000);
  await t.after(60_000);
  await t.setOpen(true);
  await t.carryOn();
  expect(t.headings()).toEqual(["FIRED, SINCE RESOLVED: Database lost"]);
});

test("a mute made before planned downtime holds while the database cannot be asked", async () => {
  const t = await twoServers();
  await mute(t.db, { duration: "10 min" });
  await t.after(0);
  await t.setOpen(false);
  await t.after(5000);
  await t.after(300_000);
  expect(t.headings()).toEqual([]);
  await t.after(300_000);
  expect(t.headings()).toEqual(["FIRING: Database lost"]);
});
