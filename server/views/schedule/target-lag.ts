import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { typedInterval } from "../../database/typed-interval";
import { describeError, TidemarkError } from "../../errors";

/** For a view that reads a log. Any other would be refreshed completely each time, so it waits to be asked. */
export const DEFAULT_TARGET_LAG = "5 minutes";

export async function requireTargetLag(db: Executor, text: string): Promise<void> {
  const invalid = new TidemarkError(
    "invalid_target_lag",
    `${JSON.stringify(text)} is not a target lag.`,
    "Give a duration of at least a second, such as 30s, 5 min or 1h.",
  );
  const { isLongEnough } = await queryRow<{ isLongEnough: boolean }>(
    db,
    sql`SELECT ${typedInterval(text)} >= '1 second' AS "isLongEnough"`,
  ).catch((error: unknown) => {
    throw describeError(error).code.startsWith("22") ? invalid : error;
  });
  if (!isLongEnough) throw invalid;
}
