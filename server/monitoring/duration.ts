import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../database/connect";
import { typedInterval } from "../database/typed-interval";
import { describeError, TidemarkError } from "../errors";

/** Refuses a bare number too: PostgreSQL would take it for seconds, which is seldom what was meant. */
export async function requireDuration(
  db: Executor,
  text: string,
  least: string,
  most: string,
): Promise<void> {
  const invalid = new TidemarkError(
    "invalid_duration",
    `${JSON.stringify(text)} is not a duration from ${least} to ${most}.`,
    "Give a number and a unit, such as 30 min, 6h or 7 days.",
  );
  if (!Number.isNaN(Number(text))) throw invalid;
  const { isInRange } = await queryRow<{ isInRange: boolean }>(
    db,
    sql`SELECT ${typedInterval(text)} BETWEEN ${least}::text::interval AND ${most}::text::interval AS "isInRange"`,
  ).catch((error: unknown) => {
    throw describeError(error).code.startsWith("22") ? invalid : error;
  });
  if (!isInRange) throw invalid;
}
