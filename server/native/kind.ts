import { eq, sql } from "drizzle-orm";
import { mviews } from "../catalog/schema/views";
import { type Executor, queryRow } from "../database/connect";
import { TidemarkError } from "../errors";
import type { FoundView } from "../views/find";

export async function kindOf(
  db: Executor,
  viewId: number,
): Promise<Pick<typeof mviews.$inferSelect, "kind" | "sourceId">> {
  const [found] = await db
    .select({ kind: mviews.kind, sourceId: mviews.sourceId })
    .from(mviews)
    .where(eq(mviews.id, viewId));
  return found ?? { kind: "maintained", sourceId: null };
}

export function notMaintained(name: string): TidemarkError {
  return new TidemarkError(
    "not_maintained",
    `${name} is a materialized view of PostgreSQL's, with no plan or logs of its own.`,
    "`tidemark adopt` takes over a native view; an adopted one has its plan in the view tidemark.live_… that it reads.",
  );
}

export function mustStayRealTime(adopted: string): TidemarkError {
  return new TidemarkError(
    "serves_adopted",
    `The view beneath ${adopted} must be real-time, or REFRESH MATERIALIZED VIEW would copy old rows.`,
    "For a view that shows its last refresh, use `tidemark adopt --replace`.",
  );
}

/** The view itself, or the one that Tidemark maintains beneath an adopted view. */
export async function maintainedView(db: Executor, view: FoundView): Promise<FoundView> {
  const { kind, sourceId } = await kindOf(db, view.id);
  if (kind === "native") throw notMaintained(view.name);
  if (sourceId === null) return view;
  return queryRow(db, sql`SELECT ${sourceId}::int AS id, tidemark.view_name(${sourceId}::int) AS name`);
}
