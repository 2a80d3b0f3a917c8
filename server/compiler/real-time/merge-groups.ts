import { mergedGroups } from "../emit/aggregate";
import { groupState } from "../emit/aggregate-states";
import type { Emitter } from "../emit/emitter";
import { byEquality, typedNull } from "../emit/fields";
import { groupBy, list, renderLinear, unionAll } from "../emit/render";
import type { Store } from "../emit/store";
import type { Aggregate, ColumnId, Project } from "../operators";
import { asColumn } from "../syntax/columns";
import type { Merge } from "./merge";
import { ADDS_ROW } from "./unwritten";

/** Each group that must be read again is looked for among all the changed ones, so their number is bounded. */
const MOST_REMOVED = { oftenStale: 2_000, seldomStale: 50_000 };

/** The column of the chain's top that shows one of its core's columns unchanged, if there is one. */
function shownAs(projections: Project[], id: ColumnId): ColumnId | undefined {
  let copies = [id];
  for (const { outputs, columns } of projections) {
    const sourceOf = (column: ColumnId): ColumnId | undefined => {
      const output = outputs.find((each) => each.id === column);
      return output ? asColumn(output.value) : column;
    };
    copies = columns.filter((column) => copies.includes(sourceOf(column) ?? ""));
  }
  return copies[0];
}

/** Groups the stored groups together with the delta, so that a filter on a key is pushed into both. */
export function mergeGroups(
  emitter: Emitter,
  aggregate: Aggregate,
  projections: Project[],
  store: Store,
  delta: string,
): Merge | undefined {
  const keys = emitter.fields(aggregate.keys);
  const { states, values, isRecomputed } = groupState(emitter, aggregate);
  // Otherwise a group could show the key of a row that has left, or every touched group would be read again.
  if (!keys.every((key) => key.equalMeansIdentical) || isRecomputed) return undefined;

  const columnOf = (name?: string): string | undefined =>
    store.fields.find((field) => field.name === name)?.column;
  const others = emitter.deltaFields(aggregate.input.columns.filter((id) => !aggregate.keys.includes(id)));
  const stored = (test: string, keyColumn: (id: ColumnId) => string | undefined): string =>
    `SELECT ${list(
      keys.map(({ name }) => `${keyColumn(name)} AS ${name}`),
      others.map((field) => `${typedNull(field)} AS ${field.name}`),
      "NULL::int8 AS w",
      states.map(({ field }) => `${field.name} AS s_${field.name}`),
    )} FROM ${store.table} WHERE ${test}`;
  const rows = unionAll([
    // The DBA's indexes are on the columns that the view shows, which are empty where HAVING hides a group.
    stored("shown", (id) => columnOf(shownAs(projections, id)) ?? columnOf(id)),
    ...(projections.some(({ filter }) => filter.length > 0) ? [stored("NOT shown", columnOf)] : []),
    `SELECT ${list(
      keys.map(({ name, type }) => `${name}::${type}`),
      others.map(({ name }) => name),
      "w",
      states.map(({ field }) => `${typedNull(field)} AS s_${field.name}`),
    )} FROM (${delta}) d`,
  ]);

  const { deltas, merged } = mergedGroups(states, keys);
  const stateNames = states.map(({ field }) => field.name);
  const grouped = `SELECT ${list(
    aggregate.keys,
    stateNames.map((name) => `tidemark.any_value(s_${name}) AS s_${name}`),
    deltas.map(([name, value]) => `${value} AS d_${name}`),
  )} FROM (${rows}) i ${groupBy(aggregate.keys)}`;
  const side = (alias: string, columns: string[]): string =>
    `LATERAL (SELECT ${list(columns.map((name) => `${alias}_${name} AS ${name}`))}) ${alias}`;
  const groups = `SELECT ${list(aggregate.keys, merged)}
    FROM (${grouped}) g, ${side("s", stateNames)}, ${side(
      "d",
      deltas.map(([name]) => name),
    )}`;

  const mayBeStale = states.some(({ stale }) => stale);
  const reread = `SELECT ${list(
    [...aggregate.keys, ...stateNames].map((name) => `${columnOf(name)} AS ${name}`),
    "hash",
  )}
    FROM changes WHERE ${ADDS_ROW}`;
  const identity = byEquality(keys);
  const present = mayBeStale
    ? `SELECT ${list(
        aggregate.keys.map((name) => `m.${name}`),
        stateNames.map((name) => `CASE WHEN r.hash IS NULL THEN m.${name} ELSE r.${name} END AS ${name}`),
      )} FROM (${groups}) m LEFT JOIN LATERAL (
        SELECT * FROM (${reread}) r WHERE m.is_stale AND r.hash = (SELECT ${identity.hash("m")}) AND ${identity.same("r", "m")} LIMIT 1
      ) r ON true WHERE m.survives`
    : `SELECT * FROM (${groups}) m WHERE survives`;

  let query = `SELECT ${list(aggregate.keys, values)} FROM (${present}) g`;
  for (const projection of projections) {
    const input = query;
    query = renderLinear(projection, { rows: () => input, nullLike: (id) => emitter.nullLike(id) });
  }
  const limit = states.some((state) => state.isOftenStale)
    ? MOST_REMOVED.oftenStale
    : MOST_REMOVED.seldomStale;
  return { query, mostRemoved: mayBeStale ? limit : null };
}
