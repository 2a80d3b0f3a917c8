import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { createView } from "../create";
import { editBulkRetention, previewBulkRetention } from "./bulk";

test("a bulk edit sets the views that it previewed, or none if one was changed since", async () => {
  const { db, run, value } = await testDatabase();
  const create = (name) => createView(db, { name, query: "SELECT 1 AS x" });
  for (const name of ["day_a", "day_b", "week"]) await create(name);
  await run(`INSERT INTO tidemark.refresh_stats (view_id, method, started_at)
             SELECT id, 'fast', now() - interval '9 days' FROM tidemark.mviews`);
  const periods = () => value("SELECT json_agg(retention_period ORDER BY id) FROM tidemark.mviews");

  const stale = await previewBulkRetention(db, { search: "DAY_" }, 5);
  expect(stale.records).toBe(2);
  await run("SELECT tidemark.set_retention('day_b', -1)");
  await expect(editBulkRetention(db, stale.views, 5)).rejects.toThrow("the period of public.day_b.");
  expect(await periods()).toEqual([null, -1, null]);

  const { views } = await previewBulkRetention(db, { search: "DAY_" }, 5);
  await create("day_c");
  expect(await editBulkRetention(db, views, 5)).toBe(2);
  expect(await periods()).toEqual([5, 5, null, null]);
  expect(await previewBulkRetention(db, { ids: [1] }, null)).toEqual({
    views: [{ id: 1, seen: 5 }],
    records: 0,
  });
});
