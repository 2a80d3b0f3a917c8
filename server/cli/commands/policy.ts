import { type Command, Option } from "commander";
import type { Database } from "../../database/connect";
import { LOG_FIELDS, type PolicyField, SYSTEM_FIELDS } from "../../logs/policy/fields";
import {
  type PolicyValue,
  readLogPolicy,
  readSystemPolicy,
  setLogPolicy,
  setSystemPolicy,
} from "../../logs/policy/policy";
import type { GlobalOptions } from "../options/global";
import { table } from "../output/format";
import { printResult } from "../output/print";
import { usageError } from "../output/problem";
import { withCatalog } from "../with-database";

type Fields = Record<string, PolicyField>;
type Changes = Record<string, string>;

const ALL_FIELDS: Fields = { ...LOG_FIELDS, ...SYSTEM_FIELDS };

export const flagOf = (setting: string): string => `--${setting.replace(/[A-Z]/g, "-$&").toLowerCase()}`;

export function describeSettings(fields: Fields, settings: Record<string, PolicyValue>): string[] {
  return table(
    [
      { title: "SETTING", cell: ([name]) => flagOf(name) },
      { title: "VALUE", cell: ([name, { value }]) => value ?? fields[name]?.unset ?? null },
      { title: "", cell: ([, { isInherited }]) => (isInherited ? "(default)" : "") },
    ],
    Object.entries(settings),
  );
}

async function logPolicy(
  db: Database,
  name: string,
  changes: Changes,
  options: GlobalOptions,
): Promise<void> {
  const policy = await (Object.keys(changes).length
    ? setLogPolicy(db, name, changes)
    : readLogPolicy(db, name));
  printResult(options, policy, [
    ...describeSettings(LOG_FIELDS, policy.settings),
    ...(policy.slowdown
      ? ["", `After timeouts or replication lag, a batch is now 1/${2 ** policy.slowdown} of this.`]
      : []),
  ]);
}

async function systemPolicy(db: Database, changes: Changes, options: GlobalOptions): Promise<void> {
  const settings = await (Object.keys(changes).length ? setSystemPolicy(db, changes) : readSystemPolicy(db));
  printResult(options, { settings }, describeSettings(SYSTEM_FIELDS, settings));
}

function policy(name: string | undefined, options: GlobalOptions): Promise<void> {
  const changes = Object.fromEntries(Object.entries(options).filter(([setting]) => setting in ALL_FIELDS));
  const misplaced = Object.keys(changes).find(
    (setting) => !(setting in (name === undefined ? SYSTEM_FIELDS : LOG_FIELDS)),
  );
  if (misplaced) {
    throw name === undefined
      ? usageError(`${flagOf(misplaced)} is a setting of one log.`, "Name the log's table.")
      : usageError(`${flagOf(misplaced)} is a setting of all logs together.`, "Leave the table out.");
  }
  return withCatalog(options, (db) =>
    name === undefined ? systemPolicy(db, changes, options) : logPolicy(db, name, changes, options),
  );
}

export function addPolicy(program: Command): void {
  const command = program
    .command("policy")
    .description('show or change how logs are purged and capped; "default" puts a setting back')
    .argument("[table]", "the table whose log it is (default: the settings of all logs)")
    .action((name: string | undefined) => policy(name, command.optsWithGlobals()));
  for (const [setting, { meaning }] of Object.entries(ALL_FIELDS)) {
    const group = !(setting in SYSTEM_FIELDS)
      ? "With a table:"
      : setting in LOG_FIELDS
        ? "With or without:"
        : "Without a table:";
    command.addOption(new Option(`${flagOf(setting)} <value>`, meaning).helpGroup(group));
  }
}
