import { expect } from "vitest";
import type { Session } from "./database";

/** Rows as text, so that 1.0 differs from 1.00 and types without equality can be compared. */
export function differenceQuery(view: string, query: string): string {
  return `SELECT row, sum(weight)::int AS surplus FROM (
    SELECT ROW(v.*)::text AS row, 1 AS weight FROM ${view} v UNION ALL SELECT ROW(q.*)::text, -1 FROM (${query}) q
  ) both_sides GROUP BY row HAVING sum(weight) <> 0 ORDER BY row LIMIT 10`;
}

export async function expectEqualsQuery(run: Session, view: string, query: string): Promise<void> {
  expect(await run(differenceQuery(view, query)), query).toEqual([]);
}

/** Refreshes from SQL and compares in one transaction, so that both see the same clock. Returns the statistics. */
export async function refreshAndCompare(
  run: Session,
  view: string,
  query: string,
  method = "fast",
): Promise<Record<string, unknown>> {
  await run("BEGIN");
  try {
    const [stats = {}] = await run(
      `SELECT * FROM tidemark.refresh('${view.replaceAll("'", "''")}', '${method}')`,
    );
    await expectEqualsQuery(run, view, query);
    return stats;
  } finally {
    await run("COMMIT");
  }
}
