import { sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import { type NativeFacts, nativeFacts } from "../facts";
import { findNative } from "../find";
import { assessView, NO_PLAN, type Verdict } from "./assess-view";
import { forecastLog, type LogForecast } from "./log-growth";

export interface Assessment {
  isStandby: boolean;
  views: (NativeFacts & Verdict)[];
  /** If every view that could refresh fast were adopted. */
  tables: (LogForecast & { views: string[] })[];
  indexes: string[];
}

export function judge(db: Executor, { name, isAdopted }: NativeFacts): Promise<Verdict> {
  return isAdopted
    ? Promise.resolve({ fast: null, reason: "it is adopted already", ...NO_PLAN })
    : assessView(db, name);
}

/** What Tidemark could do for the named materialized views, or for all. Writes nothing and needs no catalog. */
export async function assess(db: Executor, names: string[] = []): Promise<Assessment> {
  const oids: number[] = [];
  for (const name of names) oids.push((await findNative(db, name)).oid);
  const listed = await queryRows<NativeFacts>(
    db,
    sql`SELECT ${nativeFacts} FROM pg_class c
        WHERE relkind = 'm' AND ${oids.length > 0 ? sql`oid = ANY (${`{${oids}}`}::oid[])` : sql`true`} ORDER BY name`,
  );
  const views: Assessment["views"] = [];
  for (const view of listed) views.push({ ...view, ...(await judge(db, view)) });

  const tables: Assessment["tables"] = [];
  for (const table of [...new Set(views.flatMap(({ logs }) => Object.keys(logs)))].sort()) {
    const readers = views.filter(({ logs }) => table in logs);
    const columns = [...new Set(readers.flatMap(({ logs }) => logs[table] ?? []))];
    tables.push({ ...(await forecastLog(db, table, columns)), views: readers.map(({ name }) => name) });
  }
  const { isStandby } = await queryRow<{ isStandby: boolean }>(
    db,
    sql`SELECT pg_is_in_recovery() AS "isStandby"`,
  );
  return { isStandby, views, tables, indexes: [...new Set(views.flatMap(({ indexes }) => indexes))] };
}
