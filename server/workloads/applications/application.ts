import { DRAW_FUNCTIONS, seedOf } from "../draws";

/** A column's type, and SQL for its value from the row's `id` and `seed`. */
export type Column = [type: string, value: (salt: string) => string];

export interface Application {
  /** Each also has a primary key, `id`. */
  tables: Record<string, { rows: number; columns: Record<string, Column> }>;
  /** SQL for the plain views, native materialized views and functions that its views use. */
  objects: string;
  /** Queries by view name. A column named `row_id` numbers the rows in no particular order. */
  views: Record<string, string>;
}

export const integer = (low: number, high: number): Column => [
  "int",
  (salt) => `draw(seed, '${salt}', ${low}, ${high})`,
];
/** Some of these dangle, as the rows that they name are deleted. */
export const reference = (rows: number): Column => ["bigint", integer(1, rows)[1]];
export const money = (most: number): Column => [
  "numeric(12,2)",
  (salt) => `${integer(1, most * 100)[1](salt)} / 100.0`,
];
export const flag = (percent: number): Column => ["boolean", (salt) => `chance(seed, '${salt}', ${percent})`];
export const label = (prefix: string): Column => [
  "varchar(255)",
  () => `'${prefix} ' || left(md5(seed::text), 8)`,
];
export const oneOf = (...options: string[]): Column => [
  "text",
  (salt) => `pick(seed, '${salt}', '${options.join("', '")}')`,
];
export const twoOf = (...options: string[]): Column => [
  "text[]",
  (salt) => `ARRAY[${[1, 2].map((nth) => oneOf(...options)[1](`${salt}${nth}`)).join(", ")}]`,
];
/** Between so many days from now; the past is negative. */
export const moment = (from: number, to = 0, type = "timestamptz"): Column => [
  type,
  (salt) => `now() + ${integer(from * 86_400, to * 86_400)[1](salt)} * interval '1 second'`,
];
export const sometimes = (percent: number, [type, value]: Column): Column => [
  type,
  (salt) => `CASE WHEN chance(seed, 'has ${salt}', ${percent}) THEN ${value(salt)} END`,
];

function values(table: string, columns: Record<string, Column>, round: number): string {
  const list = Object.entries(columns).map(
    ([name, [type, value]]) => `(${value(`${table}.${name}`)})::${type}`,
  );
  return `${list.join(", ")} FROM (SELECT ${seedOf("id", round)}) s (seed)`;
}

function insert(table: string, columns: Record<string, Column>, ids: string, round: number): string {
  return `INSERT INTO ${table} SELECT id, made.* FROM (${ids}) ids, LATERAL (SELECT ${values(table, columns, round)}) made
    ON CONFLICT DO NOTHING`;
}

/** SQL that creates and fills an application's database. */
export function applicationSetup({ tables, objects }: Application): string {
  const statements = Object.entries(tables).flatMap(([table, { rows, columns }]) => [
    `CREATE TABLE ${table} (id bigint PRIMARY KEY, ${Object.entries(columns).map(([name, [type]]) => `${name} ${type}`)})`,
    insert(table, columns, `SELECT generate_series(1, ${rows}) AS id`, 0),
    `ANALYZE ${table}`,
  ]);
  return [DRAW_FUNCTIONS, ...statements, objects].join(";\n");
}

/** SQL that inserts, updates and deletes about a tenth of the rows of some tables each. Deleted ids come back. */
export function applicationChanges({ tables }: Application, round: number, changed: string[]): string {
  const chosen = (purpose: string, percent: number): string =>
    `chance(${seedOf("id", round)}, '${purpose}', ${percent})`;
  return Object.entries(tables)
    .filter(([table]) => changed.includes(table))
    .flatMap(([table, { rows, columns }]) => [
      insert(
        table,
        columns,
        `SELECT id FROM generate_series(1, ${Math.ceil(rows * 1.2)}) id WHERE ${chosen(`insert ${table}`, 50)}`,
        round,
      ),
      `UPDATE ${table} SET (${Object.keys(columns)}) = (SELECT ${values(table, columns, round)})
       WHERE ${chosen(`update ${table}`, 10)}`,
      `DELETE FROM ${table} WHERE ${chosen(`delete ${table}`, 10)}`,
    ])
    .join(";\n");
}
