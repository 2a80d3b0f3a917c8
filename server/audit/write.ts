import { sql } from "drizzle-orm";
import type { Executor } from "../database/connect";
import { change } from "../database/recording";

/** `tx` is the transaction that makes the change, so that the two commit or roll back together. */
export async function writeAudit(
  tx: Executor,
  action: string,
  subject: string | null,
  detail: string | null = null,
): Promise<void> {
  await change(tx, sql`SELECT tidemark.write_audit(${action}::text, ${subject}::text, ${detail}::text)`);
}

/** Such as "target_lag = 30s, real_time = true". A setting that is undefined was not changed. */
export function describeChanges(changes: object): string {
  const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.entries(changes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${snakeCase(name)} = ${value ?? "none"}`)
    .join(", ");
}
