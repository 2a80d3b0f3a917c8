import { expect, test } from "vitest";
import { ManualClock } from "../../maintenance/testing/manual-clock";
import { closedPort } from "../../testing/closed-port";
import { testDatabase } from "../../testing/database";
import { SECRET_PATH, startReceiver } from "../testing/receiver";
import { deliver } from "./deliver";
import { ALERT_KINDS } from "./kinds";
import { composeMessage } from "./message";
import { mute, unmute } from "./mute";
import { readAlerting } from "./read";
import { reconcile } from "./reconcile";
import { post, webhookAt } from "./webhook";

const late = (subject = "public.a") => ({ kind: "lag_past_target", subject, message: "It is late." });
const broken = (subject = "public.a") => ({ kind: "view_unusable", subject, message: "It is broken." });
const FIRING = "Tidemark, database shop\nFIRING: View unusable\n• public.a: It is broken.";
const RESOLVED = "Tidemark, database shop\nRESOLVED: View unusable\n• public.a";

async function alerting() {
  const t = await testDatabase();
  const receiver = await startReceiver();
  const clock = new ManualClock();
  const send = (webhook = receiver) => deliver({ db: t.db, clock }, { database: "shop" }, webhook);
  await send();
  /** Checks every 20 seconds, after each of which two servers try to deliver. */
  const during = async (seconds, conditions) => {
    for (let passed = 0; passed < seconds; passed += 20) {
      clock.time += 20_000;
      await reconcile(t.db, clock.time, ALERT_KINDS, conditions);
      await Promise.all([send(), send()]);
    }
  };
  return { ...t, receiver, messages: receiver.messages, clock, send, during };
}

test("each webhook is told once that an alert fires and once that it is resolved", async () => {
  const t = await alerting();
  const second = await startReceiver();
  await t.send(second);
  await t.during(140, [broken()]);
  await t.send(second);
  await t.during(200, []);
  await t.send(second);
  expect(t.messages).toEqual([FIRING, RESOLVED]);
  expect(second.messages).toEqual([FIRING, RESOLVED]);
});

test("a short lag is no alert, and one that comes and goes does not flap", async () => {
  const t = await alerting();
  await t.during(20, [late()]);
  await t.during(40, []);
  expect(t.messages).toEqual([]);
  for (let relapse = 0; relapse < 4; relapse++) {
    await t.during(60, [late()]);
    await t.during(100, []);
  }
  t.clock.time += 900_000;
  await t.during(40, []);
  expect(t.messages.map((text) => /FIRING|RESOLVED/.exec(text)[0])).toEqual([
    "FIRING",
    "RESOLVED",
    "FIRING",
    "RESOLVED",
  ]);
});

test("5,000 views that go late over two checks are one short message", async () => {
  const t = await alerting();
  const all = Array.from({ length: 5000 }, (_, n) => late(`public.v${n}`));
  await t.run("ANALYZE tidemark.alerts");
  await t.during(20, all.slice(0, 2000));
  await t.during(140, all);
  expect(t.messages).toEqual([
    expect.stringMatching(/Lag past target \(5,000\)\n(• .+\n){5}• and 4,995 more$/),
  ]);
});

test("a receiver that was down gets what it missed, and its URL is recorded nowhere", async () => {
  const t = await alerting();
  t.receiver.answer = { status: 429, headers: { "Retry-After": "200" } };
  await t.during(40, [broken(), broken("public.b")]);
  const { webhooks } = await readAlerting(t.db);
  expect(webhooks).toMatchObject([{ failures: 1, lastError: "It answered with status 429." }]);
  expect(JSON.stringify(await t.run("TABLE tidemark.alert_webhooks"))).not.toContain(SECRET_PATH);
  t.receiver.answer = { status: 200 };
  await t.during(280, [broken()]);
  expect(t.receiver.requests).toHaveLength(2);
  expect(t.messages).toEqual([`${FIRING}\nFIRED, SINCE RESOLVED: View unusable\n• public.b: It is broken.`]);
});

test("a mute silences what it covers, and what outlasts it is sent at its end", async () => {
  const t = await alerting();
  await t.run('CREATE TABLE a (); CREATE TABLE "B b" ()');
  await mute(t.db, { subject: " A ", duration: "5 min" });
  await mute(t.db, { kind: "view_unusable", subject: '"B b"', duration: "1h" });
  await t.during(100, [broken(), broken('public."B b"'), broken("public.c")]);
  expect(t.messages).toEqual([FIRING.replace(".a", ".c")]);
  await t.during(240, [broken(), broken("public.c")]);
  await unmute(t.db, "all");
  await mute(t.db, { kind: "lag_past_target", duration: "1h" });
  await t.during(100, [broken(), broken("public.c"), late()]);
  expect(t.messages.slice(1)).toEqual([FIRING]);
  await expect(mute(t.db, { subject: "typo", duration: "1h" })).rejects.toMatchObject({
    code: "unknown_subject",
  });
  await expect(mute(t.db, { duration: "30" })).rejects.toMatchObject({ code: "invalid_duration" });
});

test("users' text cannot mention anybody, hide a link, add a line or run on", () => {
  const subject = '"<!channel> @here\nRESOLVED: [a](b) &"';
  const text = composeMessage({ database: "<x>" }, [
    { ...broken(subject), message: "😀".repeat(9999), change: "firing" },
  ]);
  expect(text.split("\n")).toEqual([
    "Tidemark, database &lt;x&gt;",
    "FIRING: View unusable",
    `• "&lt;!channel&gt; @\u200bhere RESOLVED: [a]\u200b(b) &amp;": ${"😀".repeat(300)}…`,
  ]);
});

test("a URL's credentials are sent as a header, a redirect is not followed, and no refusal quotes the URL", async () => {
  const [receiver, other] = [await startReceiver(), await startReceiver()];
  receiver.answer = { status: 307, headers: { Location: other.url } };
  const refusal = await post(webhookAt(receiver.url.replace("//", "//me:p%40ss@")), "hello");
  expect(refusal.reason).toBe("It answered with status 307.");
  expect(receiver.requests).toMatchObject([{ authorization: `Basic ${btoa("me:p@ss")}` }]);
  expect(other.requests).toEqual([]);
  expect(await post(webhookAt(`http://127.0.0.1:${closedPort}${SECRET_PATH}`), "hello")).toEqual({
    reason: "It cannot be reached (ECONNREFUSED).",
  });
});
