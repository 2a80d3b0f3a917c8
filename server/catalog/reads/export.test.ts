import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { EXPORTS, type ExportName, exportCsv, MOST_EXPORTED_ROWS } from "./export";

const addViews = (names: string): string =>
  `INSERT INTO tidemark.mviews (relation, created_name, query, refresh_method, retention_period)
   SELECT 0, name, '', 'fast', -1 FROM ${names} AS name`;

test("text stays text in a spreadsheet, and a negative number stays a number", async () => {
  const { db, run } = await testDatabase();
  await run(addViews(`unnest(ARRAY['=1+1', '-2', E'é, "x"\\ny'])`));
  const csv = await exportCsv(db, "retention", {});
  expect(csv).toMatch(/^\uFEFF"name","retention_period","is_inherited","records","oldest_record_at"\n/);
  for (const name of [`"'=1+1"`, `"'-2"`, `"é, ""x""\ny"`]) expect(csv).toContain(`\n${name},-1,false,0,\n`);
});

test("an export has every page of what the filter matches", async () => {
  const { db, run } = await testDatabase();
  await run(addViews("generate_series(1001, 1200)"));
  const csv = await exportCsv(db, "views", { search: "11", page: 3 });
  const matching = Array.from({ length: 200 }, (_, n) => `"${1001 + n}"`).filter((name) =>
    name.includes("11"),
  );
  expect(csv.match(/^"\d+"/gm)).toEqual(matching);
});

test("an empty list exports its header, and a list too long for one file is refused", async () => {
  const { db, run } = await testDatabase();
  await run("DELETE FROM tidemark.audit");
  for (const [name, columns] of Object.entries(EXPORTS)) {
    const csv = await exportCsv(db, name as ExportName, { id: 1, task: "log_purge" });
    expect(csv).toBe(`\uFEFF"${Object.keys(columns).join('","')}"\n`);
  }
  await run(addViews("generate_series(1, 1)"));
  await run(`INSERT INTO tidemark.refresh_stats (view_id, method, started_at)
             SELECT 1, 'fast', now() FROM generate_series(0, ${MOST_EXPORTED_ROWS})`);
  await expect(exportCsv(db, "refreshes", { id: 1 })).rejects.toThrow("This list has 100,001 rows");
});
