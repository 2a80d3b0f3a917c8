import { expect, test } from "vitest";
import { alterView } from "../../views/alter";
import { createView, type NewView } from "../../views/create";
import { addLag } from "../testing/sample-views";
import { type Scene, scene } from "../testing/scheduler";

/** Table `root`, and views `low`, `middle` and `top`, each over the one before. Only `top` has a schedule. */
async function chain(top: Partial<NewView>, all: Partial<NewView> = {}): Promise<Scene> {
  const made = await scene();
  await made.t.run("CREATE TABLE root (n integer)");
  for (const [name, source] of [
    ["low", "root"],
    ["middle", "low"],
    ["top", "middle"],
  ] as const) {
    const own = name === "top" ? top : { targetLag: null };
    await createView(made.t.db, { name, query: `SELECT n + 1 AS n FROM ${source}`, ...own, ...all });
  }
  return made;
}

const RUNS_HAVE_COME = `
  UPDATE tidemark.mview_states SET last_refresh_at = now() - interval '1 hour';
  UPDATE tidemark.mviews SET next_run_at = now() - interval '1 min' WHERE cron IS NOT NULL`;

test("a view on views meets its target for the root table's data", async () => {
  const { t, start, pass, history } = await chain({ targetLag: "1 hour" });
  await addLag(t, "root", "0 s");
  await start();
  for (let minutes = 0; minutes < 60; minutes += 5) {
    // The database's clock cannot be moved, so what is in the logs grows older instead.
    for (const log of [1, 2, 3]) await t.run(`UPDATE tidemark.log_${log} SET at = at - interval '5 min'`);
    await pass(1);
  }
  expect([await history(), await t.value("SELECT n FROM top")]).toEqual(["low middle top", 4]);
});

test("a cron run refreshes what is stale beneath the view first, once", async () => {
  const { t, start, pass, history } = await chain({ cron: "@yearly" });
  await t.run(`INSERT INTO root VALUES (1); ${RUNS_HAVE_COME}`);
  await start();
  await pass(4);
  await t.run("INSERT INTO root VALUES (2)");
  await pass(2);
  expect([await history(), await t.run("TABLE top")]).toEqual(["low middle top", [{ n: 4 }]]);
});

test("views that read no log and are due together go in order", async () => {
  const { t, start, pass, history } = await chain(
    {},
    { refresh: "complete", targetLag: undefined, cron: "@yearly" },
  );
  await t.run(`INSERT INTO root VALUES (1); ${RUNS_HAVE_COME}`);
  await start();
  await pass(4);
  expect([await history(), await t.value("SELECT n FROM top")]).toEqual(["low middle top", 4]);
});

test("a paused view is not refreshed for the sake of its readers", async () => {
  const { t, start, pass, history } = await chain({ targetLag: "1 min" });
  await alterView(t.db, "low", { paused: true });
  await addLag(t, "root", "1 day");
  await start();
  await pass(2);
  expect(await history()).toBe("");
});
