import type { Executor } from "../../database/connect";
import { readLogDefaults, readSystemDefaults } from "../../logs/policy/defaults";
import { LOG_FIELDS, type PolicyField, SYSTEM_FIELDS } from "../../logs/policy/fields";
import {
  type LogSetting,
  type PolicyValue,
  readLogPolicy,
  readSystemPolicy,
  type SystemSetting,
} from "../../logs/policy/policy";
import {
  readSchedulerSettings,
  SCHEDULER_FIELDS,
  type SchedulerSetting,
} from "../../maintenance/refresher/settings";

export interface SettingRow<Name = LogSetting | SystemSetting>
  extends PolicyValue,
    Pick<PolicyField, "meaning" | "unset"> {
  name: Name;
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

function describeSettings<Name extends string>(
  fields: Record<Name, PolicyField>,
  values: Record<Name, PolicyValue>,
  defaults: Partial<Record<string, string | null>>,
): SettingRow<Name>[] {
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

export async function readSchedulerSheet(db: Executor): Promise<SettingRow<SchedulerSetting>[]> {
  return describeSettings(SCHEDULER_FIELDS, await readSchedulerSettings(db), {});
}
