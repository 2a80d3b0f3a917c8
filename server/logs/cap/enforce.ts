import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import type { Problem } from "../../errors";

export interface CapNotice extends Problem {
  code: "released" | "near_cap" | "over_cap";
  /** The view that was released, or the log's table. */
  subject: string;
}

/** Checks the size caps and releases the FORCE views that are past one. Needs READ COMMITTED. */
export function enforceCaps(tx: Executor): Promise<CapNotice[]> {
  return queryRows<CapNotice>(tx, sql`SELECT * FROM tidemark.enforce_caps()`);
}
