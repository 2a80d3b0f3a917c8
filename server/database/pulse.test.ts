import { expect, onTestFinished, test, vi } from "vitest";
import { testDatabase } from "../testing/database";
import { startRelay } from "../testing/relay";
import { Pulse } from "./pulse";

test("slow work is waited for while the database answers", async () => {
  const { url, value } = await testDatabase({ installed: false });
  const pulse = new Pulse(url, vi.fn(), { quietMs: 20, answerMs: 30_000 });
  expect(await pulse.whileAnswering(() => value("SELECT 7, pg_sleep(0.2)"))).toBe(7);
});

test("work on a hanging database is given up, and none starts until it is back", async () => {
  const relay = await startRelay((await testDatabase({ installed: false })).url);
  onTestFinished(relay.close);
  const onSilence = vi.fn();
  const pulse = new Pulse(relay.url, onSilence, { quietMs: 20, answerMs: 500 });
  relay.freeze();
  await expect(pulse.whileAnswering(() => new Promise(() => {}))).rejects.toThrow("does not answer");
  expect(onSilence).toHaveBeenCalledOnce();
  const work = vi.fn(async () => "done");
  await expect(pulse.whileAnswering(work)).rejects.toThrow("does not answer");
  expect(work).not.toHaveBeenCalled();
  relay.mend();
  await expect.poll(() => pulse.whileAnswering(work), { timeout: 30_000 }).toBe("done");
});
