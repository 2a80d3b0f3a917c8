import { sql } from "drizzle-orm";
import { type Page, type PageRequest, readPage } from "../../catalog/reads/paging";
import type { Executor } from "../../database/connect";
import type { VerifyResult } from "./compare-digests";

export interface VerificationRow {
  id: number;
  name: string;
  /** As it would be typed. */
  every: string;
  everySeconds: number;
  /** Null before the first attempt. */
  outcome: VerifyResult["outcome"] | null;
  detail: string | null;
  attemptedAt: string | null;
  lastEqualAt: string | null;
  differsSince: string | null;
}

/** Worst first. */
export function listVerifications(db: Executor, request: PageRequest): Promise<Page<VerificationRow>> {
  return readPage(db, request, {
    from: sql`(SELECT view_id AS id, * FROM tidemark.verify_schedules) AS scheduled`,
    order: sql`differs_since, outcome IS NOT DISTINCT FROM 'equal', id`,
    row: sql`SELECT view_id AS id, name, verify_every::text AS every, extract(epoch FROM verify_every) AS "everySeconds", outcome, detail,
                    attempted_at AS "attemptedAt", last_equal_at AS "lastEqualAt", differs_since AS "differsSince"
             FROM tidemark.verifications WHERE view_id = listed.id`,
    pageSize: 10,
  });
}
