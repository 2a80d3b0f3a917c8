import type { Join } from "../operators";
import { columnsIn } from "../syntax/columns";
import { condense } from "./condense";
import type { Emitter } from "./emitter";
import { type Field, groupByImage, image, names, ownField, WEIGHT } from "./fields";
import { splitCondition } from "./join";
import { type Batch, rowsOf, whenAny } from "./program";
import { conjunction, list, unionAll } from "./render";
import { rowsMatching } from "./restrict";

const ID = ownField("id", "int8");
const flags = (...flagNames: string[]): Field[] => flagNames.map((name) => ownField(name, "bool"));

/** The fields of one side that the join's condition reads. */
function compared(emitter: Emitter, join: Join, side: "left" | "right"): Field[] {
  return emitter.fields(join[side].columns.filter((id) => columnsIn(join.on).includes(id)));
}

/**
 * For each of `keys`, rows that say whether it has a partner now and had one before. A partner that did not
 * just arrive settles both, and finding one is enough, so a key with many does not cost them all.
 */
function partnerFacts(emitter: Emitter, join: Join, keys: Batch, moved: Batch): string {
  const { early, late } = splitCondition(join);
  const rightFields = compared(emitter, join, "right");
  const present = emitter.rows(join.right);
  const added = `SELECT * FROM (${rowsOf(moved)}) m WHERE w > 0`;
  const removed = `SELECT * FROM (${rowsOf(moved)}) m WHERE w < 0`;
  const having = (which: string, rows: string, condition: string): string =>
    `FROM (${rowsOf(keys)}) l WHERE ${which} AND EXISTS (SELECT FROM (${rows}) r WHERE ${condition})`;

  // A jsonb object is a set that can be searched from within a scan, whatever its size.
  const text = (alias: string): string => `ROW(${list(names(rightFields, alias))})::text`;
  const isOld = `NOT (SELECT coalesce(jsonb_object_agg(${text("a")}, 0), '{}') FROM (${added}) a) OPERATOR(pg_catalog.?) ${text("r")}`;
  const isSteady = `${conjunction(early)} AND CASE WHEN ${isOld} THEN ${conjunction(late)} ELSE false END`;
  const facts = emitter.program.compute(
    [ID, ...flags("has", "had")],
    whenAny(
      [keys],
      unionAll([
        `SELECT id, true AS has, true AS had ${having("true", present, isSteady)}`,
        whenAny(
          [moved],
          `SELECT id, true AS has, false AS had ${having("is_present", added, conjunction(join.on))}`,
        ),
        whenAny(
          [moved],
          `SELECT id, false AS has, true AS had ${having("was_present", removed, conjunction(join.on))}`,
        ),
      ]),
    ),
  );

  // What arrived may be one more copy of a row that was there, which only counting shows.
  const isOpen = `was_present AND NOT EXISTS (SELECT FROM (${rowsOf(facts)}) f WHERE f.id = l.id AND f.had)`;
  const open = emitter.program.compute(
    keys.fields,
    whenAny([moved], `SELECT * ${having(isOpen, added, conjunction(early))}`),
  );
  const pairFields = [ID, ...compared(emitter, join, "left"), ...rightFields];
  const pairs = (rows: string, weight: string): string =>
    `SELECT ${list(names(pairFields), `${weight} AS w`)} FROM (${rowsOf(open)}) l JOIN (${rows}) r ON ${conjunction(early)}`;
  const earlier = emitter.program.compute(
    [...pairFields, WEIGHT],
    whenAny([open], condense(pairFields, unionAll([pairs(present, "1"), pairs(added, "-r.w")]))),
  );
  return unionAll([
    rowsOf(facts),
    `SELECT id, false, true FROM (${rowsOf(earlier)}) p WHERE ${conjunction(late)}`,
  ]);
}

/**
 * The change in the left rows that have a partner, or in those that have none.
 *
 * Only left rows that changed, or that match the right side's delta, can be affected. The partners that one
 * had are those it has less the delta's, so nothing needs storing. Rows that the condition cannot tell
 * apart are looked up once.
 */
export function partnerDelta(emitter: Emitter, join: Join, left: Batch, right: Batch): string {
  const { program } = emitter;
  const fields = emitter.fields(join.left.columns);
  const [keyFields, rightFields] = [compared(emitter, join, "left"), compared(emitter, join, "right")];
  const moved = program.compute([...rightFields, WEIGHT], condense(rightFields, rowsOf(right)));

  const tally = (copies: string, change: string): string =>
    `SELECT ${list(join.left.columns, `${copies}::int8 AS copies`, `${change}::int8 AS change`)}`;
  const tallies = unionAll([
    `${tally("w", "0")} FROM (${rowsMatching(fields, emitter.rows(join.left), moved, join.on)}) l`,
    `${tally("0", "w")} FROM (${rowsOf(left)}) l`,
  ]);
  const totals = groupByImage(fields, ["sum(copies) AS copies", "sum(change) AS change"], tallies);
  const order = keyFields.length > 0 ? `ORDER BY ${list(image(keyFields))}` : "";
  const affected = program.compute(
    [...fields, ID, ownField("copies", "int8"), ownField("change", "int8")],
    `SELECT *, rank() OVER (${order}) AS id FROM (${totals}) t`,
  );
  const keys = program.compute(
    [ID, ...keyFields, ...flags("is_present", "was_present")],
    groupByImage(
      [ID, ...keyFields],
      ["bool_or(copies > 0) AS is_present", "bool_or(copies <> change) AS was_present"],
      rowsOf(affected),
    ),
  );

  const counts = (flag: string): string => `((${flag} IS TRUE) = ${join.type === "semi"})::int`;
  return `SELECT * FROM (
    SELECT ${list(join.left.columns, `copies * ${counts("has")} - (copies - change) * ${counts("had")} AS w`)}
    FROM (${rowsOf(affected)}) a LEFT JOIN (
      SELECT id, bool_or(has) AS has, bool_or(had) AS had FROM (${partnerFacts(emitter, join, keys, moved)}) f GROUP BY id
    ) p USING (id)) changed WHERE w <> 0`;
}
