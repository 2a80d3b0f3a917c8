import type { Node } from "libpg-query";
import type { Join } from "../operators";
import { columnsIn, comparisonBetween } from "../syntax/columns";
import { batchDelta, type Delta, type Emitter } from "./emitter";
import { condense, groupByImage, ownField, WEIGHT } from "./fields";
import { type Batch, rowsOf, whenAny } from "./program";
import { conjunction, list, unionAll } from "./render";
import { rowsMatching } from "./restrict";

/**
 * Old rows of one side meet new rows of the other while a delta is joined. Comparisons cannot fail on
 * such a pair, so the rest of the condition waits until those pairs have cancelled. Without an equality
 * that would mean pairing everything, so then all of it is used at once.
 */
function splitCondition({ on, left, right }: Join): { early: Node[]; late: Node[] } {
  const operatorOf = (conjunct: Node): string | undefined =>
    comparisonBetween(conjunct, left.columns, right.columns)?.operator;
  if (!on.some((conjunct) => operatorOf(conjunct) === "=")) return { early: on, late: [] };
  return { early: on.filter(operatorOf), late: on.filter((conjunct) => !operatorOf(conjunct)) };
}

/** Δ(L ⋈ R) = ΔL ⋈ R + L ⋈ ΔR − ΔL ⋈ ΔR, which needs only the present L and R. */
function pairsDelta(emitter: Emitter, join: Join, left: Batch, right: Batch): Delta {
  const { early, late } = splitCondition(join);
  const needed = [...join.columns, ...columnsIn(late), ...(join.type === "inner" ? [] : join.left.columns)];
  const columns = [...join.left.columns, ...join.right.columns].filter((id) => needed.includes(id));
  const term = (first: string, second: string, weight: string): string =>
    `SELECT ${list(columns, `${weight} AS w`)} FROM (${first}) l JOIN (${second}) r ON ${conjunction(early)}`;
  const fields = emitter.fields(columns);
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

/**
 * The change in the left rows that have a partner, or in those that have none.
 *
 * Only left rows that changed, or that match the right side's delta, can be affected. For each, the
 * pairs it had before are those it has now less the delta's, so nothing needs storing. One that both
 * gained and lost a pair had a partner throughout; only the others have their partners counted.
 */
function partnerDelta(emitter: Emitter, join: Join, left: Batch, right: Batch, pairs: string): string {
  const { program } = emitter;
  const fields = emitter.fields(join.left.columns);
  const tally = (copies: string, change: string, pairChange: string): string =>
    `SELECT ${list(join.left.columns, `${copies}::int8 AS copies`, `${change}::int8 AS change`, `${pairChange}::int8 AS pairs`)}`;
  const matched = rowsMatching(fields, emitter.rows(join.left), right, join.on);
  const tallies = unionAll([
    `${tally("w", "0", "0")} FROM (${matched}) l`,
    `${tally("0", "w", "0")} FROM (${rowsOf(left)}) l`,
    `${tally("0", "0", "w")} FROM (${pairs}) p`,
  ]);
  const counts = ["id", "copies", "change", "pairs"].map((name) => ownField(name, "int8"));
  const totals = [
    "row_number() OVER () AS id",
    "sum(copies) AS copies",
    "sum(change) AS change",
    "sum(pairs) AS pairs",
  ];
  const flags = ["bool_or(pairs < 0) AS lost", "bool_or(pairs < 0) AND bool_or(pairs > 0) AS kept"];
  const affectedFields = [...fields, ...counts, ownField("lost", "bool"), ownField("kept", "bool")];
  const affected = program.compute(affectedFields, groupByImage(fields, [...totals, ...flags], tallies));

  const unsure = program.compute(
    affectedFields,
    `SELECT * FROM (${rowsOf(affected)}) a WHERE copies > 0 AND NOT kept`,
  );
  const partners = program.compute(
    [ownField("id", "int8"), ownField("partners", "int8")],
    `SELECT id, count(*) AS partners FROM (${rowsOf(unsure)}) l JOIN (${emitter.rows(join.right)}) r ON ${conjunction(join.on)} GROUP BY id`,
  );

  const wanted = join.type === "semi";
  const now = `((kept OR partners IS NOT NULL) = ${wanted})::int`;
  const before = `((lost OR copies * coalesce(partners, 0) <> pairs) = ${wanted})::int`;
  return `SELECT * FROM (
    SELECT ${list(join.left.columns, `copies * ${now} - (copies - change) * ${before} AS w`)}
    FROM (${rowsOf(affected)}) a LEFT JOIN (${rowsOf(partners)}) p USING (id)) changed WHERE w <> 0`;
}

export function joinDelta(emitter: Emitter, join: Join): Delta {
  const left = emitter.deltaBatch(join.left);
  const right = emitter.deltaBatch(join.right);
  const pairs = pairsDelta(emitter, join, left, right);
  const narrowed = (query: string): string => `SELECT ${list(join.columns, "w")} FROM (${query}) d`;
  if (join.type === "inner") return { ...pairs, query: narrowed(pairs.query) };

  const lone = partnerDelta(emitter, join, left, right, pairs.query);
  const padded = join.columns.map((id) =>
    join.left.columns.includes(id) ? id : `${emitter.nullLike(id)} AS ${id}`,
  );
  const query =
    join.type === "left"
      ? unionAll([narrowed(pairs.query), `SELECT ${list(padded, "w")} FROM (${lone}) d`])
      : narrowed(lone);
  // A batch keeps expressions above from being run on rows whose weight comes to zero.
  return batchDelta(emitter.program.compute([...emitter.fields(join.columns), WEIGHT], query), false);
}
