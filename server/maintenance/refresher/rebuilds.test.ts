import { expect, test } from "vitest";
import { createView } from "../../views/create";
import { approveRebuild } from "../../views/rebuild/approve";
import { AT_GATE, addGatedView, closeGate, OPEN_GATE, reachGate, scene } from "../testing/scheduler";
import { setSchedulerSettings } from "./settings";

const release = (ids: string) => `
  SELECT tidemark.release_view(view_id, 'it was released') FROM tidemark.mview_states WHERE view_id IN (${ids});
  UPDATE tidemark.mview_states SET last_refresh_at = now() - interval '1 day'`;
const ALL_LARGE = "UPDATE tidemark.mview_states SET complete_ms = 90000";

test("a large unplanned complete refresh waits for approval, even if only the refresh finds the reason", async () => {
  const { t, start, pass, history, view } = await scene({ released: null, hidden: "1 day", small: null });
  await t.run(`BEGIN; INSERT INTO hidden SELECT generate_series(1, 1500); TRUNCATE hidden; COMMIT`);
  await createView(t.db, { name: "planned", query: "SELECT 1 AS n", refresh: "complete", targetLag: "1h" });
  await t.run(`${release("1, 3")}; ${ALL_LARGE} WHERE view_id <> 3`);
  expect(await view("hidden_total")).toMatchObject({ state: "stale" });
  await start();
  await pass(2);
  expect((await history()).split(" ").sort()).toEqual(["planned", "small_total"]);
  for (const [name, reason] of [
    ["released_total", "it was released"],
    ["hidden_total", "public.hidden was truncated"],
  ] as const) {
    const waiting = {
      state: "needs complete refresh",
      state_reason: reason,
      rebuild: "waiting",
      expected_rebuild_ms: 90000,
    };
    expect(await view(name)).toMatchObject(waiting);
  }

  expect(await approveRebuild(t.db, "hidden_total")).toMatchObject({ expectedMs: 90000 });
  await pass(1);
  expect(await view("hidden_total")).toMatchObject({ state: "fresh", rebuild: null });
  await expect(approveRebuild(t.db, "hidden_total")).rejects.toMatchObject({ cause: { code: "55000" } });

  // An approval is for one refresh, and a DBA's own needs none.
  await t.run(`${release("2")}; ${ALL_LARGE} WHERE view_id = 2; SELECT tidemark.refresh('released_total')`);
  await pass(2);
  expect(await view("hidden_total")).toMatchObject({ rebuild: "waiting" });
  expect(await view("released_total")).toMatchObject({ state: "fresh", rebuild: null });
});

test("in the maintenance window they need no approval, and run one at a time among servers", async () => {
  const { t, clock, start, pass, history } = await scene();
  for (const name of ["a", "b"]) await addGatedView(t, name);
  await t.run(`${release("1, 2")}; ${ALL_LARGE}`);
  await setSchedulerSettings(t.db, { window: "0 0 29 2 *", windowLength: "1s" });
  const gate = await closeGate(t);
  await start();
  await pass(1);
  expect(await t.value("SELECT count(*) FROM tidemark.views WHERE rebuild = 'waiting'")).toBe(2);

  await setSchedulerSettings(t.db, { window: "@hourly", windowLength: "2h" });
  await clock.advance(1000);
  await reachGate(t);
  await (await start()).settled();
  expect(await t.value(`SELECT count(*) ${AT_GATE}`)).toBe(1);
  await gate(OPEN_GATE);
  await pass(2);
  expect((await history()).split(" ").sort()).toEqual(["a", "b"]);
});
