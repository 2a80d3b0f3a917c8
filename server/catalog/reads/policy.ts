import type { Executor } from "../../database/connect";
import { type PolicyDefaults, readLogDefaults, readSystemDefaults } from "../../logs/policy/defaults";
import { LOG_FIELDS, type PolicyField, SYSTEM_FIELDS } from "../../logs/policy/fields";
import {
  type LogSetting,
  type PolicyValue,
  readLogPolicy,
  readSystemPolicy,
  type SystemSetting,
} from "../../logs/policy/policy";

export interface SettingRow extends PolicyValue, Pick<PolicyField, "meaning" | "unset"> {
  name: LogSetting | SystemSetting;
  defaultValue: string | null;
  /** Completes "Give …". */
  expected: string;
  choices?: string[];
}

export interface PolicySheet {
  settings: SettingRow[];
  /** How many times the throttle has halved the batch. */
  slowdown?: number;
}

function describeSettings<Name extends SettingRow["name"]>(
  fields: Record<Name, PolicyField>,
  values: Record<Name, PolicyValue>,
  defaults: PolicyDefaults,
): SettingRow[] {
  return (Object.keys(fields) as Name[]).map((name) => {
    const { meaning, unset, kind } = fields[name];
    const { expected, choices } = kind;
    return { name, ...values[name], defaultValue: defaults[name] ?? null, meaning, unset, expected, choices };
  });
}

export async function readLogPolicySheet(db: Executor, logId: number): Promise<PolicySheet> {
  const { settings, slowdown } = await readLogPolicy(db, logId);
  return { settings: describeSettings(LOG_FIELDS, settings, await readLogDefaults(db)), slowdown };
}

export async function readSystemPolicySheet(db: Executor): Promise<PolicySheet> {
  const settings = describeSettings(SYSTEM_FIELDS, await readSystemPolicy(db), await readSystemDefaults(db));
  // These columns hold their defaults as values, so only a difference shows that one was set.
  return { settings: settings.map((row) => ({ ...row, isInherited: row.value === row.defaultValue })) };
}
