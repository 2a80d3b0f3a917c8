import { type SQL, sql } from "drizzle-orm";
import { typedInterval } from "../../database/typed-interval";

/** How one kind of setting is typed and shown. PostgreSQL does the parsing, so SQL's spellings all work. */
export interface ValueKind {
  /** Completes "Give …". */
  expected: string;
  /** Every value, where there are only a few. */
  choices?: string[];
  needsUnit?: boolean;
  parse(text: string): SQL;
  /** As text that `parse` reads back. */
  show(value: SQL): SQL;
}

const asText = (value: SQL): SQL => sql`${value}::text`;

export const oneOf = (...words: string[]): ValueKind => ({
  expected: `one of ${words.join(", ")}`,
  choices: words,
  parse: (text) => sql`${text.toLowerCase()}::text`,
  show: asText,
});

export const count = (expected: string): ValueKind => ({
  expected,
  parse: (text) => sql`${text.replace(/[,_](?=\d{3}(\D|$))/g, "")}::text::integer`,
  show: asText,
});

export const ratio: ValueKind = {
  expected: "a number from 0 to 1000, such as 0.5",
  parse: (text) => sql`${text}::text::float8`,
  show: asText,
};

export const duration = (expected: string): ValueKind => ({
  expected,
  needsUnit: true,
  parse: (text) => typedInterval(text),
  show: asText,
});

export const milliseconds = (expected: string): ValueKind => ({
  expected,
  needsUnit: true,
  parse: (text) => sql`(1000 * extract(epoch FROM ${typedInterval(text)}))::integer`,
  show: (value) => sql`${value} || ' ms'`,
});

/** A time of day alone is today's, in the database's time zone unless it names one. */
export const moment: ValueKind = {
  expected: "a time such as 03:00, or 2030-01-31 03:00 Europe/Paris",
  parse: (text) => sql`${text.replace(/^\d{1,2}:/, "today $&")}::text::timestamptz`,
  show: asText,
};

export const size: ValueKind = {
  expected: "a size such as 500MB or 20GB",
  needsUnit: true,
  parse: (text) => sql`pg_size_bytes(${text.replace(/([kmgt])(ib)?$/i, "$1B")}::text)`,
  show: (value) =>
    sql`CASE WHEN pg_size_bytes(pg_size_pretty(${value})) = ${value} THEN pg_size_pretty(${value}) ELSE ${value} || ' bytes' END`,
};

export const cap: ValueKind = {
  expected: `${size.expected}, or none`,
  needsUnit: true,
  parse: (text) => (/^(none|off)$/i.test(text) ? sql`-1` : size.parse(text)),
  show: (value) => sql`CASE WHEN ${value} = -1 THEN 'none' ELSE ${size.show(value)} END`,
};
