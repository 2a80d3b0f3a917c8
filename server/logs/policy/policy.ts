import { type SQL, sql } from "drizzle-orm";
import { type Database, type Executor, queryRow } from "../../database/connect";
import { describeError, TidemarkError } from "../../errors";
import { findLog, type LogName } from "../find";
import { LOG_FIELDS, type PolicyField, SYSTEM_FIELDS } from "./fields";

export type LogSetting = keyof typeof LOG_FIELDS;
export type SystemSetting = keyof typeof SYSTEM_FIELDS;

/** Values as a DBA types them. "default" puts one back, and one that is left out stays as it is. */
export type PolicyChanges<Setting extends string> = Partial<Record<Setting, string>>;

export interface PolicyValue {
  /** As it would be typed; null where the field's `unset` applies. */
  value: string | null;
  /** Whether a log has this value for want of its own. */
  isInherited: boolean;
}

export interface LogPolicy {
  logId: number;
  table: string;
  settings: Record<LogSetting, PolicyValue>;
  /** How many times the throttle has halved the batch and doubled the pause, from 0 to 6. */
  slowdown: number;
}

type Fields = Record<string, PolicyField>;

/** A JSON object of PolicyValues, from rows `effective` and `own`. */
export function settingsJson(fields: Fields): SQL {
  const pairs = Object.entries(fields).map(([name, { column, kind }]) => {
    const id = sql.identifier(column);
    return sql`${name}::text, json_build_object('value', ${kind.show(sql`effective.${id}`)}, 'isInherited', own.${id} IS NULL)`;
  });
  return sql`json_build_object(${sql.join(pairs, sql`, `)})`;
}

/** One statement a setting, so that the table's own constraints decide and a refusal can name its cause. */
export async function updateFields(
  tx: Executor,
  table: SQL,
  where: SQL,
  fields: Fields,
  changes: PolicyChanges<string>,
): Promise<string> {
  const described: string[] = [];
  for (const [name, typed] of Object.entries(changes)) {
    if (typed === undefined) continue;
    const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (!field) {
      const known = Object.keys(fields).join(", ");
      throw new TidemarkError(
        "invalid_policy",
        `There is no setting ${name} here.`,
        `The settings are ${known}.`,
      );
    }
    const text = typed.trim();
    const refusal = (cause: string): TidemarkError =>
      new TidemarkError(
        "invalid_policy",
        `${JSON.stringify(typed)} ${cause}.`,
        `Give ${field.kind.expected}, or "default".`,
      );
    // PostgreSQL would take "10" for bytes or seconds, which is seldom what was meant.
    if (field.kind.needsUnit && Number(text) > 0)
      throw refusal(`needs a unit to be a value for ${field.column}`);
    const value = text.toLowerCase() === "default" ? sql`DEFAULT` : field.kind.parse(text);
    await tx
      .execute(sql`UPDATE ${table} SET ${sql.identifier(field.column)} = ${value} WHERE ${where}`)
      .catch((error: unknown) => {
        if (!/^(22|23514)/.test(describeError(error).code)) throw error;
        throw refusal(`is not a value for ${field.column}`);
      });
    described.push(`${field.column} = ${text}`);
  }
  return described.join(", ");
}

export async function readLogPolicy(db: Executor, table: LogName): Promise<LogPolicy> {
  const log = await findLog(db, table);
  const policy = await queryRow<Pick<LogPolicy, "settings" | "slowdown">>(
    db,
    sql`SELECT ${settingsJson(LOG_FIELDS)} AS settings, (tidemark.throttle(${log.id})).slowdown
        FROM tidemark.policy_of(${log.id}) AS effective LEFT JOIN tidemark.log_policies own USING (log_id)`,
  );
  return { logId: log.id, table: log.table, ...policy };
}

/** All of the changes or none. Giving a schedule or a size threshold also chooses that way of purging. */
export async function setLogPolicy(
  db: Database,
  table: LogName,
  changes: PolicyChanges<LogSetting>,
): Promise<LogPolicy> {
  const isGiven = (text?: string): boolean => text !== undefined && text.trim().toLowerCase() !== "default";
  if (changes.purge === undefined && isGiven(changes.every) && isGiven(changes.above)) {
    throw new TidemarkError(
      "invalid_policy",
      "A log is purged on a schedule or by size, not both.",
      "Give one of the two.",
    );
  }
  const implied = isGiven(changes.every) ? "schedule" : isGiven(changes.above) ? "size" : undefined;
  return db.transaction(
    async (tx) => {
      const { id, table: name } = await findLog(tx, table);
      await tx.execute(sql`
        INSERT INTO tidemark.log_policies (log_id) VALUES (${id}) ON CONFLICT (log_id) DO UPDATE SET changed_at = now()`);
      const changed = await updateFields(tx, sql`tidemark.log_policies`, sql`log_id = ${id}`, LOG_FIELDS, {
        ...changes,
        purge: changes.purge ?? implied,
      });
      if (changes.cap !== undefined)
        await tx.execute(sql`DELETE FROM tidemark.cap_alerts WHERE log_id = ${id}`);
      await tx.execute(sql`
        SELECT tidemark.mark_retention(${id}), tidemark.write_audit('policy', ${name}::text, ${changed}::text)`);
      return readLogPolicy(tx, id);
    },
    { isolationLevel: "read committed" },
  );
}

export async function readSystemPolicy(db: Executor): Promise<Record<SystemSetting, PolicyValue>> {
  const query = sql`SELECT ${settingsJson(SYSTEM_FIELDS)} AS settings FROM tidemark.settings effective, tidemark.settings own`;
  return (await queryRow<{ settings: Record<SystemSetting, PolicyValue> }>(db, query)).settings;
}

export function setSystemPolicy(
  db: Database,
  changes: PolicyChanges<SystemSetting>,
): Promise<Record<SystemSetting, PolicyValue>> {
  return db.transaction(async (tx) => {
    const changed = await updateFields(tx, sql`tidemark.settings`, sql`singleton`, SYSTEM_FIELDS, changes);
    await tx.execute(sql`SELECT tidemark.write_audit('policy', NULL, ${changed}::text)`);
    return readSystemPolicy(tx);
  });
}
