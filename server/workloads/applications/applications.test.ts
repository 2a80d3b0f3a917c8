import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { differenceQuery } from "../../testing/views";
import { createView } from "../../views/create";
import { rowsReadBy } from "../scaling/rows-read";
import { applicationChanges, applicationSetup } from "./application";
import { APPLICATIONS } from "./applications";

/** The views that do not refresh fast, and what the reason must name. */
const COMPLETE = {
  category_paths: /recursive/i,
  backlog_by_priority: /priority_name.* VOLATILE/,
  topic_search_documents: /slugify.* VOLATILE/,
  revenue_by_country: /to_usd.* may read tables/,
  rosters: /full_name.* may read tables/,
};

test("at least 90% of the application views refresh fast", () => {
  const names = Object.values(APPLICATIONS).flatMap(({ views }) => Object.keys(views));
  expect(names.filter((name) => !(name in COMPLETE)).length / names.length).toBeGreaterThanOrEqual(0.9);
});

/** Refreshes and compares in one transaction, so that both see the same clock. Returns a digest of the rows. */
async function refreshAndCheck(run, name, query, step) {
  const where = `${name} after ${step}`;
  const method = name in COMPLETE ? "complete" : "fast";
  await run("BEGIN");
  try {
    await run(`SELECT FROM tidemark.refresh('${name}', '${method}')`);
    // Any row may have any number, so the numbers and the rest are compared apart.
    const parts = query.includes(" AS row_id") ? ["row_id", "to_jsonb(r) - 'row_id'"] : ["r.*"];
    for (const part of parts) {
      const difference = differenceQuery(
        `(SELECT ${part} FROM ${name} r)`,
        `SELECT ${part} FROM (${query}) r`,
      );
      expect.soft(await run(difference), where).toEqual([]);
    }
    if (/ORDER BY [^)]*$/.test(query))
      expect.soft(await run(`TABLE ${name}`), where).toEqual(await run(query));
    return JSON.stringify(await run(`SELECT md5(string_agg(r::text, '' ORDER BY r::text)) FROM ${name} r`));
  } finally {
    await run("COMMIT");
  }
}

test.each(Object.entries(APPLICATIONS))(
  "the views of the %s equal their queries after changes",
  { timeout: 300_000 },
  async (_, application) => {
    const { db, run } = await testDatabase();
    await run(applicationSetup(application));
    const views = Object.entries(application.views);
    for (const [name, query] of views) {
      const { explanation } = await createView(db, { name, query });
      expect
        .soft(explanation.reasons, name)
        .toEqual(name in COMPLETE ? [expect.stringMatching(COMPLETE[name])] : []);
      for (const index of explanation.indexes) await run(index);
    }

    const tables = Object.keys(application.tables);
    const [{ matviewname }] = await run("SELECT matviewname FROM pg_matviews");
    const half = (parity) => tables.filter((_, place) => place % 2 === parity);
    const steps = [
      ["changes to every table", applicationChanges(application, 1, tables)],
      ["changes to half the tables", applicationChanges(application, 2, half(0))],
      ["changes to the other half", applicationChanges(application, 3, half(1))],
      [
        "changes and a native refresh",
        `${applicationChanges(application, 4, tables)}; REFRESH MATERIALIZED VIEW ${matviewname}`,
      ],
    ];
    const answers = new Map(views.map(([name]) => [name, new Set()]));
    for (const [step, statements] of steps) {
      await run(statements);
      for (const [name, query] of views) answers.get(name).add(await refreshAndCheck(run, name, query, step));
    }
    for (const [name, seen] of answers)
      expect.soft(seen.size, `answers of ${name}`).toBeGreaterThanOrEqual(3);

    // A view only counts as fast if it leaves tables that have not changed unread, bar rows at a time boundary.
    // On tables this small the planner might as well read all of one, through an index or not.
    await run("SET enable_seqscan = off; SET enable_indexscan = off");
    for (const [name] of views.filter(([name]) => !(name in COMPLETE))) {
      const reads = await rowsReadBy(run, () => run(`SELECT FROM tidemark.refresh('${name}', 'fast')`));
      const scanned = tables.filter((table) => reads[table] > application.tables[table].rows / 2);
      expect.soft(scanned, `scanned by ${name} with nothing changed`).toEqual([]);
    }
  },
);
