import { beforeAll, expect, test } from "vitest";
import { SECRET_PATH, startReceiver } from "../../monitoring/testing/receiver";
import { loggedOrders } from "../../testing/logged-orders";
import { BUILD_TIMEOUT_MS, build, cliOn, start } from "../testing/cli";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

test("the audit shows what was done from the command line, and filters it", async () => {
  const t = await loggedOrders();
  const cli = cliOn(t.url);
  await t.consume(3);
  await Promise.all([
    cli("refresh", "totals"),
    cli("purge", "orders", "--yes"),
    cli("alter", "totals", "--verify-every", "6h"),
  ]);
  const [found, old, bad] = await Promise.all([
    cli("audit", "--source", "cli", "--within", "1h", "--json"),
    cli("audit", "totals", "--to", "2001-01-01"),
    cli("audit", "--within", "lately"),
  ]);
  const { entries } = JSON.parse(found.stdout);
  expect(entries.map(({ actor, action, subject }) => `${actor} ${action} ${subject}`).sort()).toEqual([
    "dba alter public.totals",
    "dba purge public.orders",
    "dba refresh public.totals",
  ]);
  expect(await t.value("SELECT verify_every::text FROM tidemark.verifications")).toBe("06:00:00");
  expect(old.stdout).toBe("No entry matches.\n");
  expect(bad).toMatchObject({ status: 1, stderr: expect.stringContaining('"lately" is not a duration') });
});

test("with no server running, a check from cron says that the scheduler is silent, unless that is muted", async () => {
  const t = await loggedOrders();
  const cli = cliOn(t.url);
  const receiver = await startReceiver();
  const check = async () => {
    await t.run(`UPDATE tidemark.alerts SET fired_at = now() - interval '1 minute'`);
    return start(["alerts", "--check"], { DATABASE_URL: t.url, TIDEMARK_WEBHOOK_URL: receiver.url }).finished;
  };
  const [, unclear] = await Promise.all([
    check(),
    cli("mute"),
    cli("mute", "--all", "--reason", "moving house"),
  ]);
  expect(unclear.status).toBe(2);
  await check();
  const { stdout } = await cli("alerts");
  expect(stdout).toMatch(/scheduler_silent +firing, muted.*moving house/s);
  expect(stdout).not.toContain(SECRET_PATH);
  expect(receiver.messages).toEqual([]);
  await cli("unmute", "1");
  expect(await check()).toMatchObject({ status: 0 });
  expect(receiver.messages).toEqual([expect.stringContaining("FIRING: Scheduler silent")]);
});
