import type { Apply } from "../operators";
import { condense } from "./condense";
import type { Emitter } from "./emitter";
import { byImage, ownField, WEIGHT } from "./fields";
import type { Rule } from "./maintenance";
import { rowsOf } from "./program";
import { conjunction, list, renderApply, unionAll } from "./render";
import { rowsMatching } from "./restrict";
import { changeFields, difference, matching, storedRows } from "./store";

/**
 * Runs the subquery again for the left rows that changed, or that a change to one of its sources touches.
 * The store has every left row, so they are found there and the left input is never searched.
 */
export function applyRule(emitter: Emitter, operator: Apply): Rule {
  const { input, sources, isPolled } = operator;
  const left = emitter.fields(input.columns);
  const identity = byImage(left);
  return {
    hidden: [...left, ownField("is_first", "bool")],
    identity,
    hidesRows: !operator.isOuter,
    allRows: () => renderApply(operator, emitter.rows(input), emitter),
    changes(store, finish) {
      const changed = rowsOf(emitter.deltaBatch(input));
      const once = `SELECT ${list(input.columns, "1 AS w")} FROM`;
      const everyRow = `${once} (${storedRows(store)}) s WHERE is_first`;
      const bySource = sources.map((source) =>
        rowsMatching(
          left,
          `${everyRow} AND ${conjunction(source.guards)}`,
          emitter.deltaBatch(source.input),
          source.touches,
        ),
      );
      const touched = emitter.program.compute(
        [...left, WEIGHT],
        condense(left, unionAll([`${once} (${changed}) l`, ...(isPolled ? [everyRow] : bySource)])),
        { always: isPolled },
      );

      const stored = `SELECT s.* FROM (${rowsOf(touched)}) t, LATERAL (${matching(store, identity, "t")}) s`;
      const present = condense(
        left,
        unionAll([
          `${once} (${stored}) s WHERE is_first`,
          `SELECT ${list(input.columns, "w")} FROM (${changed}) l`,
        ]),
      );
      // In a step of its own, since the planner takes generate_series() to make a thousand copies.
      const copies = emitter.program.compute(
        [...left, WEIGHT],
        `SELECT ${list(input.columns, "generate_series(1, w) AS w")} FROM (${present}) l`,
      );
      return emitter.program.compute(
        changeFields(store),
        difference(store, stored, finish(renderApply(operator, rowsOf(copies), emitter))),
      );
    },
  };
}
