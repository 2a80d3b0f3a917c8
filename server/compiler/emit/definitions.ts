import { quoteIdentifier, quoteLiteral } from "../../database/quote";
import type { Field } from "./fields";

/** What all of one view's generated objects share. */
export interface Target {
  viewId: number;
  /** Starts the name of each object. */
  prefix: string;
  pinnedSettings: Record<string, string>;
}

export function columnDefinitions(fields: Field[]): string[] {
  return fields.map(({ name, type, collate }) => `${name} ${type} ${collate}`.trim());
}

/** SET clauses under which a view's query is evaluated, whatever the session that refreshes it has set. */
export function settingClauses({ pinnedSettings }: Target, more: Record<string, string> = {}): string {
  return Object.entries({ ...pinnedSettings, work_mem: "64MB", ...more })
    .sort()
    .map(
      ([name, value]) =>
        `SET ${quoteIdentifier(name)} = ${name === "search_path" ? value : quoteLiteral(value)}`,
    )
    .join(" ");
}

/**
 * A view whose INSERT rule runs the given statements. PostgreSQL gives all the actions of a rule one
 * snapshot and lets each see what the earlier ones wrote, which nothing else does at READ COMMITTED.
 */
export function atOneSnapshot(
  { viewId }: Target,
  view: string,
  parameters: string,
  actions: string[],
): string[] {
  const checked =
    actions.length > 1 ? [...actions, `SELECT tidemark.check_one_snapshot(${viewId})`] : actions;
  return [
    `CREATE VIEW ${view} AS SELECT ${parameters}`,
    `CREATE RULE run AS ON INSERT TO ${view} DO INSTEAD (\n${checked.join(";\n")})`,
  ];
}
