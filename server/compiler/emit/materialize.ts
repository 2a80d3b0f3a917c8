import type { Materialize } from "../operators";
import type { Emitter } from "./emitter";
import { byImage } from "./fields";
import type { Rule } from "./maintenance";
import { list } from "./render";
import { asChanges, changeFields, matching } from "./store";

/** Inserts what the delta adds, and deletes as many identical rows as it removes. */
export function materializeRule(emitter: Emitter, { input, columns }: Materialize): Rule {
  const identity = byImage(emitter.fields(columns));
  return {
    hidden: [],
    identity,
    allRows: () => `SELECT *, true AS shown FROM (${emitter.rows(input)}) i`,
    changes(store, finish) {
      // In the index's order, neighbouring searches find its pages in the processor's cache.
      const delta = `SELECT * FROM (${emitter.condensedDelta(input, columns)}) d ORDER BY ${identity.hash()}`;
      const found = `CASE WHEN w < 0 THEN ARRAY(SELECT tid FROM (${matching(store, identity, "d")}) s LIMIT -w) END AS tids`;
      const rows = `SELECT ${list(columns, "true AS shown", "CASE WHEN w < 0 THEN 'delete' ELSE 'insert' END AS action", "tids[copy] AS tid")}
        FROM (SELECT *, generate_series(1, abs(w)) AS copy FROM (SELECT *, ${found} FROM (${delta}) d OFFSET 0) d) d`;
      return emitter.program.compute(changeFields(store), asChanges(store, finish(rows, ["action", "tid"])));
    },
  };
}
