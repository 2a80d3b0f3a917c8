import { expect, test } from "vitest";
import { describeError } from "../../errors";
import { readPendingTasks } from "../../logs/backlog/pending-tasks";
import { addGatedView, closeGate, OPEN_GATE, reachGate, scene } from "../../maintenance/testing/scheduler";
import { cancelRefresh } from "./cancel";

test("another session's refresh shows as under way, and can be cancelled", async () => {
  const { t, view } = await scene();
  await addGatedView(t, "slow");
  await closeGate(t);
  const refreshing = t
    .session()("SELECT tidemark.refresh('slow')")
    .catch(({ code }) => code);
  await reachGate(t);
  await t.run("INSERT INTO slow_source VALUES (2)");
  expect(await view("slow")).toMatchObject({ state: "refreshing" });
  expect((await readPendingTasks(t.db, 1)).tasks.map(({ status }) => status)).toEqual([
    "in progress",
    "pending",
  ]);

  expect(await cancelRefresh(t.db, "slow")).toMatchObject({ cancelled: true });
  expect(await refreshing).toBe("57014");
  expect(await view("slow")).toMatchObject({ state: "stale", pending_rows: 2, retry_at: expect.any(Date) });
  expect(await t.value("SELECT subject FROM tidemark.audit WHERE action = 'cancel'")).toBe("public.slow");
});

test("the statement that follows a refresh is never hit, whether that succeeded or failed", async () => {
  const { t, view } = await scene({ a: "1 min" });
  const gate = await closeGate(t);
  const session = t.session();
  await session("BEGIN; SELECT tidemark.refresh('a_total'); TRUNCATE a; SAVEPOINT s");
  await expect(session("SELECT tidemark.refresh('a_total', 'fast')")).rejects.toThrow(
    "cannot be refreshed fast",
  );
  const next = session("ROLLBACK TO s; SELECT pg_advisory_xact_lock(1)::text AS done");
  await reachGate(t);
  expect(await cancelRefresh(t.db, "a_total")).toMatchObject({ cancelled: false });
  await gate(OPEN_GATE);
  expect(await next).toEqual([{ done: "" }]);
  await session("COMMIT");
  expect(await view("a_total")).toMatchObject({ retry_at: null });
});

test("a session that PostgreSQL does not let Tidemark signal is named as such", async () => {
  const { t, view } = await scene();
  await addGatedView(t, "slow");
  const gate = await closeGate(t);
  const refreshing = t.session("postgres")("SELECT tidemark.refresh('slow')");
  await reachGate(t);
  expect(await view("slow")).toMatchObject({ state: "refreshing" });
  expect(await cancelRefresh(t.db, "slow").catch(describeError)).toMatchObject({
    code: "42501",
    message: expect.stringContaining("may not cancel"),
  });
  await gate(OPEN_GATE);
  await refreshing;
});
