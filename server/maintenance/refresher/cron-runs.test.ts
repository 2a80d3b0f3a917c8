import { expect, test } from "vitest";
import { alterView } from "../../views/alter";
import { scene } from "../testing/scheduler";

test("runs that were missed happen once among two servers, and a fresh view's run writes nothing", async () => {
  const { t, start, pass, history } = await scene({ missed: "1 s", fresh: null, later: "1 day" });
  for (const name of ["missed", "fresh", "later"]) {
    await alterView(t.db, `${name}_total`, { cron: "0 3 29 2 *", timeZone: "asia/tokyo" });
  }
  const nextRuns = () => t.run("SELECT DISTINCT next_run_at, time_zone, target_lag FROM tidemark.views");
  const planned = await nextRuns();
  expect(planned).toMatchObject([{ time_zone: "Asia/Tokyo", target_lag: null }]);
  expect(JSON.stringify(planned)).toContain("-02-28T18:00:00");
  await t.run(`
    UPDATE tidemark.mview_states SET last_refresh_at = now() - interval '10 years';
    UPDATE tidemark.mviews SET next_run_at = now() - interval '9 years' WHERE id < 3`);
  await start();
  await start();
  await pass(1);
  await t.run("INSERT INTO missed VALUES (1); INSERT INTO fresh VALUES (1)");
  await pass(2);
  expect([await history(), await nextRuns()]).toEqual(["missed_total", planned]);
});

test("a run starts when its time comes, though nothing was written since the last look", async () => {
  const { t, clock, start, pass, history } = await scene({ a: "1 s" });
  await alterView(t.db, "a_total", { cron: "@yearly" });
  await t.run("UPDATE tidemark.mviews SET next_run_at = now() + interval '1 hour'");
  await start();
  await pass(1);
  expect(await history()).toBe("");
  clock.time += 3_600_000;
  await clock.advance(0);
  await pass(0);
  expect(await history()).toBe("a_total");
});
