import { type Field, groupByImage, names, ownField } from "./fields";
import { list } from "./render";

/** The type in which each exact number is added up. */
export const SUM_TYPES: Record<string, string> = {
  int2: "int8",
  int4: "int8",
  int8: "numeric",
  numeric: "numeric",
};

/** A column as a delta carries it when only its total matters, if its type can be totalled exactly. */
export function asSummed(field: Field): Field {
  const type = SUM_TYPES[field.builtIn ?? ""];
  return type ? { ...ownField(field.name, type), summedFrom: field.builtIn } : field;
}

/** A summed column splits into what can be added up, and a rest that rows must share: zero, NULL or NaN. */
function split({ name, type, summedFrom }: Field): { shared: [Field, string][]; total: string } {
  const rest = { ...ownField(`${name}_rest`, type), equalMeansIdentical: true };
  const total = `sum(${name}::${type} * w)`;
  if (summedFrom !== "numeric") return { shared: [[rest, `${name} - ${name}`]], total };
  return {
    shared: [
      [rest, `CASE WHEN scale(${name}) IS NULL THEN ${name} ELSE ${name} - ${name} END`],
      // A sum shows as many decimals as its longest term.
      [ownField(`${name}_scale`, "int4"), `scale(${name})`],
    ],
    total: `${total} FILTER (WHERE ${name}_scale IS NOT NULL)`,
  };
}

/** Adds up the weights of rows that are identical, or that differ only in summed columns. */
export function alikeGroups(fields: Field[], weighted: string, tallies: string[] = []): string {
  const summed = fields.filter(({ summedFrom }) => summedFrom);
  const shared = summed.flatMap((field) => split(field).shared);
  const values = shared.map(([{ name }, value]) => `${value} AS ${name}`);
  return groupByImage(
    [...fields.filter(({ summedFrom }) => !summedFrom), ...shared.map(([field]) => field)],
    [
      "sum(w)::int8 AS w",
      ...tallies,
      ...summed.map((field) => `${split(field).total} AS ${field.name}_total`),
    ],
    summed.length > 0 ? `SELECT ${list("*", values)} FROM (${weighted}) i` : weighted,
  );
}

/**
 * The delta that alikeGroups() come to. With summed columns two rows stand for a group: one with its totals,
 * and one with zeros and the remaining weight. They are as good as its own rows to any sum, count or average.
 */
export function netRows(fields: Field[], groups: string): string {
  const hasTotal = fields.flatMap(({ name, summedFrom }) => (summedFrom ? `${name}_total <> 0` : []));
  if (hasTotal.length === 0) return `SELECT ${list(names(fields), "w")} FROM (${groups}) g WHERE w <> 0`;
  const values = fields.map(({ name, type, summedFrom }) =>
    summedFrom ? `(${name}_rest + coalesce(${name}_total, 0) * part.share)::${type} AS ${name}` : name,
  );
  const sign = "CASE WHEN g.w < 0 THEN -1 ELSE 1 END";
  return `SELECT ${list(values, "part.w")}
    FROM (${groups}) g, LATERAL (VALUES (${sign}, ${sign}::int8), (0, g.w - ${sign})) AS part (share, w)
    WHERE part.w <> 0 AND (g.w <> 0 OR ${hasTotal.join(" OR ")})`;
}

/** Sums the weights of identical rows, and drops those that cancel. */
export function condense(fields: Field[], weighted: string): string {
  return netRows(fields, alikeGroups(fields, weighted));
}
