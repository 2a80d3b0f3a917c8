import type { Partition } from "../operators";
import type { Emitter } from "./emitter";
import { byEquality, WEIGHT } from "./fields";
import type { Rule } from "./maintenance";
import { rowsOf, whenAny } from "./program";
import { groupBy, list, renderPartition } from "./render";
import { rowsWithKeys } from "./restrict";
import { changeFields, difference, matching } from "./store";

/** Computes again every partition that the delta touches, and stores the difference. */
export function partitionRule(emitter: Emitter, operator: Partition): Rule {
  const keys = emitter.fields(operator.keys);
  const identity = byEquality(keys);
  const over = (input: string): string =>
    `SELECT *, true AS shown FROM (${renderPartition(operator, input)}) p`;
  return {
    hidden: keys,
    identity,
    allRows: () => over(emitter.rows(operator.input)),
    changes(store, finish) {
      const touched = emitter.program.compute(
        [...keys, WEIGHT],
        `SELECT ${list(operator.keys, "count(*) AS w")} FROM (${emitter.condensedDelta(operator.input)}) d
         ${groupBy(operator.keys)} HAVING count(*) > 0`,
      );
      const stored = `SELECT s.* FROM (${rowsOf(touched)}) t, LATERAL (${matching(store, identity, "t")}) s`;
      // With no keys the fence goes outside, so that a LIMIT can stop a scan of its input's index early.
      const wanted = finish(
        keys.length > 0
          ? over(rowsWithKeys(emitter, operator.input, keys, touched))
          : whenAny([touched], over(emitter.rows(operator.input))),
      );
      return emitter.program.compute(changeFields(store), difference(store, stored, wanted));
    },
  };
}
