import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { listRefreshes } from "./refresh-history";
import { listRetention } from "./retention";

test("a long history is not counted to its end, but every page of it can be reached", async () => {
  const { db, run } = await testDatabase();
  const record = (view: number, count: number, ago: string): string =>
    `INSERT INTO tidemark.refresh_stats (view_id, method, started_at)
     SELECT ${view}, 'fast', now() - (${ago}) * interval '1 second' FROM generate_series(1, ${count}) n;`;
  await run(`
    INSERT INTO tidemark.mviews (relation, created_name, query, refresh_method)
    SELECT 0, name, '', 'fast' FROM unnest('{short,steady,quickened,simultaneous}'::text[]) AS name;
    ${record(1, 999, "n * n")} ${record(2, 3000, "n")}
    ${record(3, 4000, "n")} ${record(3, 1000, "4000 + 4 * n")} ${record(4, 1200, "0")}`);

  const { rows } = await listRetention(db, { order: "records" });
  expect(rows.map(({ name, records }) => [name, records])).toEqual([
    ["quickened", expect.closeTo(5000, -2)],
    ["steady", expect.closeTo(3000, -1)],
    ["simultaneous", 1000],
    ["short", 999],
  ]);
  expect(await listRefreshes(db, { id: 1 })).toMatchObject({ total: 999, hasMore: false });
  expect(await listRefreshes(db, { id: 2 })).toMatchObject({ total: 1000, hasMore: true });
  expect(await listRefreshes(db, { id: 2, page: 150 })).toMatchObject({ page: 150, hasMore: true });
  expect(await listRefreshes(db, { id: 2, page: 999 })).toMatchObject({
    page: 300,
    total: 3000,
    hasMore: false,
  });
});
