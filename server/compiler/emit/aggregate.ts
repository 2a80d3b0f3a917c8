import type { Aggregate } from "../operators";
import { GROUP_ROWS, groupState, type State } from "./aggregate-states";
import type { Emitter } from "./emitter";
import { byEquality, type Field, names, ownField } from "./fields";
import type { Rule } from "./maintenance";
import { rowsOf } from "./program";
import { groupBy, list, unionAll } from "./render";
import { rowsWithKeys } from "./restrict";
import { asChanges, changeFields, matching, storedRows } from "./store";

/** The aggregates that make a group's delta `d`, and the columns that come of adding it to the stored group `s`. */
export function mergedGroups(
  states: State[],
  keys: Field[],
): { deltas: [string, string][]; merged: string[] } {
  // With no GROUP BY there is a row even when there is no input.
  const survives = keys.length > 0 ? `${GROUP_ROWS.merge} > 0` : "true";
  const isStale = states.flatMap(({ stale }) => (stale ? `(${stale})` : [])).join(" OR ") || "false";
  return {
    deltas: states.flatMap((state) => Object.entries(state.deltas)),
    merged: [
      ...states.map(({ field, merge }) => `${merge} AS ${field.name}`),
      `${survives} AS survives`,
      `(${survives} AND (${isStale})) IS TRUE AS is_stale`,
    ],
  };
}

/**
 * Adds each group's delta to its stored state, and reads a group's rows again only where that cannot
 * give the answer. `isRead` says that an operator above needs to know what the changed rows held before.
 */
export function aggregateRule(emitter: Emitter, operator: Aggregate, isRead: boolean): Rule {
  const { program } = emitter;
  const keys = emitter.fields(operator.keys);
  const { states, values, alsoGrouped } = groupState(emitter, operator);
  const hidden = [...keys, ...states.map(({ field }) => field)];
  const identity = byEquality(keys);

  const withValues = (groups: string): string =>
    `SELECT ${list("*", values, "true AS shown")} FROM (${groups}) g`;
  const groupsOf = (rows: string): string =>
    `SELECT ${list(
      operator.keys,
      states.map(({ field, fill }) => `${fill} AS ${field.name}`),
    )}
     FROM (${rows}) i ${groupBy([...operator.keys, ...alsoGrouped])}`;

  return {
    hidden,
    identity,
    allRows: () => withValues(groupsOf(emitter.rows(operator.input))),
    changes(store, finish) {
      // A row that left and came back must not make its group stale.
      const delta = states.some((state) => state.isOftenStale)
        ? emitter.condensedDelta(operator.input)
        : emitter.delta(operator.input).query;
      const group = mergedGroups(states, keys);
      const deltas = group.deltas.map(([name, value]) => `${value} AS ${name}`);
      const merged = program.compute(
        [...hidden, ownField("tid", "tid"), ownField("survives", "bool"), ownField("is_stale", "bool")],
        `SELECT ${list(
          keys.map(({ name }) => `coalesce(s.${name}, d.${name}) AS ${name}`),
          group.merged,
          "s.tid",
        )}
        FROM (SELECT ${list(operator.keys, deltas)} FROM (${delta}) i ${groupBy(operator.keys)} HAVING count(*) > 0) d
        LEFT JOIN LATERAL (${matching(store, identity, "d")}) s ON true`,
      );

      const changed = (groups: string): string =>
        asChanges(store, finish(withValues(groups), ["action", "tid"]));
      const isUpdated = "survives AND NOT is_stale";
      const terms = [
        changed(
          `SELECT *, CASE WHEN tid IS NULL THEN 'insert' ELSE 'update' END AS action FROM (${rowsOf(merged)}) m WHERE ${isUpdated}`,
        ),
        asChanges(
          store,
          `SELECT CASE WHEN ${isUpdated} THEN 'replaced' ELSE 'delete' END AS action, s.*
           FROM (${rowsOf(merged)}) m JOIN (${storedRows(store)}) s USING (tid) WHERE ${isRead} OR NOT (${isUpdated})`,
        ),
      ];
      const added = program.compute(changeFields(store), unionAll(terms));
      if (!states.some(({ stale }) => stale)) return added;

      const stale = program.compute(
        [...keys, ownField("is_stale", "bool")],
        `SELECT ${list(names(keys), "is_stale")} FROM (${rowsOf(merged)}) m WHERE is_stale`,
      );
      const reread = groupsOf(rowsWithKeys(emitter, operator.input, keys, stale));
      const inserted = changed(`SELECT *, 'insert'::text AS action, NULL::tid AS tid FROM (${reread}) g`);
      return program.compute(changeFields(store), unionAll([rowsOf(added), inserted]), { needsAll: [stale] });
    },
  };
}
