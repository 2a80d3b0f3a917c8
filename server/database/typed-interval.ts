import { type SQL, sql } from "drizzle-orm";
import { TidemarkError } from "../errors";

/** A duration as somebody typed it. PostgreSQL takes a comma for a space, and 1,5h for a day and five hours. */
export function typedInterval(text: string): SQL {
  if (/\d,\d/.test(text)) {
    throw new TidemarkError(
      "invalid_duration",
      `${JSON.stringify(text)} has a comma inside a number.`,
      "Write a fraction with a point, as in 1.5h, and thousands with no separator.",
    );
  }
  return sql`${text}::text::interval`;
}
