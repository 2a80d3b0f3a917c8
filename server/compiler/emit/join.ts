import type { Node } from "libpg-query";
import type { ColumnId, Join } from "../operators";
import { columnsIn, comparisonBetween } from "../syntax/columns";
import { condense } from "./condense";
import { batchDelta, type Delta, type Emitter } from "./emitter";
import { WEIGHT } from "./fields";
import { partnerDelta } from "./partners";
import { type Batch, rowsOf, whenAny } from "./program";
import { conjunction, list, unionAll } from "./render";

/**
 * Old rows of one side meet new rows of the other while a delta is joined. Comparisons cannot fail on
 * such a pair, so the rest of the condition waits until those pairs have cancelled. Without an equality
 * that would mean pairing everything, so then all of it is used at once.
 */
export function splitCondition({ on, left, right }: Join): { early: Node[]; late: Node[] } {
  const operatorOf = (conjunct: Node): string | undefined =>
    comparisonBetween(conjunct, left.columns, right.columns)?.operator;
  if (!on.some((conjunct) => operatorOf(conjunct) === "=")) return { early: on, late: [] };
  return { early: on.filter(operatorOf), late: on.filter((conjunct) => !operatorOf(conjunct)) };
}

interface Pairing {
  columns: ColumnId[];
  /** Joins rows or changes of the two sides by the early part of the condition. */
  term(left: string, right: string, weight: string): string;
  late: Node[];
}

export function pairing(join: Join): Pairing {
  const { early, late } = splitCondition(join);
  const needed = [...join.columns, ...columnsIn(late)];
  const columns = [...join.left.columns, ...join.right.columns].filter((id) => needed.includes(id));
  const term = (first: string, second: string, weight: string): string =>
    `SELECT ${list(columns, `${weight} AS w`)} FROM (${first}) l JOIN (${second}) r ON ${conjunction(early)}`;
  return { columns, term, late };
}

/** Δ(L ⋈ R) = ΔL ⋈ R + L ⋈ ΔR − ΔL ⋈ ΔR, which needs only the present L and R. */
function pairsDelta(emitter: Emitter, join: Join, left: Batch, right: Batch): Delta {
  const { columns, term, late } = pairing(join);
  const fields = emitter.deltaFields(columns);
  const terms = emitter.program.compute(
    [...fields, WEIGHT],
    unionAll([
      whenAny([left], term(rowsOf(left), emitter.rows(join.right), "l.w")),
      whenAny([right], term(emitter.rows(join.left), rowsOf(right), "r.w")),
      whenAny([left, right], term(rowsOf(left), rowsOf(right), "-l.w * r.w")),
    ]),
  );
  // If only one side changed, every pair is real already.
  const pairs = emitter.program.compute([...fields, WEIGHT], condense(fields, rowsOf(terms)), {
    needsAll: [left, right],
  });
  if (late.length === 0) return batchDelta(pairs, false);
  return { query: `SELECT * FROM (${rowsOf(pairs)}) p WHERE ${conjunction(late)}`, isCondensed: false };
}

export function joinDelta(emitter: Emitter, join: Join): Delta {
  const left = emitter.deltaBatch(join.left);
  const right = emitter.deltaBatch(join.right);
  const narrowed = (query: string): string => `SELECT ${list(join.columns, "w")} FROM (${query}) d`;
  if (join.type === "inner") {
    const pairs = pairsDelta(emitter, join, left, right);
    return { ...pairs, query: narrowed(pairs.query) };
  }

  const lone = partnerDelta(emitter, join, left, right);
  const padded = join.columns.map((id) =>
    join.left.columns.includes(id) ? id : `${emitter.nullLike(id)} AS ${id}`,
  );
  const query =
    join.type === "left"
      ? unionAll([
          narrowed(pairsDelta(emitter, join, left, right).query),
          `SELECT ${list(padded, "w")} FROM (${lone}) d`,
        ])
      : narrowed(lone);
  // A batch keeps expressions above from being run on rows whose weight comes to zero.
  return batchDelta(emitter.program.compute([...emitter.fields(join.columns), WEIGHT], query), false);
}
