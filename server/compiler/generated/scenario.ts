import { describeError } from "../../errors";
import { type Session, testDatabase } from "../../testing/database";
import { Dice } from "../../testing/dice";
import { differenceQuery } from "../../testing/views";
import { createView } from "../../views/create";
import { generateChange, insertRows } from "./history";
import { outputsOf, QueryWriter } from "./queries";
import { generateTable, type Relation, SHARED_OBJECTS } from "./schema";

export const QUERIES_PER_SEED = 10;
const ROUNDS = 7;
const REAL_TIME_EVERY = 3;

interface View extends Relation {
  query: string;
}

export interface Outcome {
  /** Each wrong answer, error, or complete refresh of a view that has a fast plan. */
  faults: string[];
  completeOnlyReasons: string[];
  /** Views in which some fast refresh added or removed a row. */
  changedViews: number;
  /** How each read of a real-time view was answered. */
  ways: string[];
}

/** PostgreSQL refuses some of what the writer writes, and a few queries have very large answers. */
async function usableView(dice: Dice, run: Session, name: string, relations: Relation[]): Promise<View> {
  for (;;) {
    const writer = new QueryWriter(dice, relations);
    const types = writer.someTypes();
    const query = writer.query(types);
    try {
      const [answer] = await run(`SELECT count(*) AS size, max(q::text) FROM (${query}) q`);
      const size = Number(answer?.size);
      if (size <= 200 && (size > 0 || dice.chance(30))) return { name, query, columns: outputsOf(types) };
    } catch (error) {
      if (!["0A000", "42803", "42P10"].includes(describeError(error).code)) throw error;
    }
  }
}

/** A group may show 1.0 or 1.00, and a zero of either sign. */
function comparable({ columns }: View, source: string): string {
  const forms: Record<string, string> = { numeric: "trim_scale($)", float8: "$ + 0" };
  return `SELECT ${columns.map(({ name, type }) => (forms[type] ?? "$").replace("$", name)).join(", ")} FROM ${source} AS c`;
}

/** In one transaction, so that the refresh and the query see the same clock. */
async function refreshAndCheck(run: Session, view: View, method: string): Promise<boolean> {
  const [outcome] = await run(`
    CREATE TEMP TABLE refreshed ON COMMIT DROP AS SELECT * FROM tidemark.refresh('${view.name}', '${method}');
    SELECT rows_added + rows_removed > 0 AS changed, (SELECT json_agg(d) FROM (
      ${differenceQuery(`(${comparable(view, view.name)})`, comparable(view, `(${view.query})`))}) d) AS difference
    FROM refreshed`);
  if (outcome?.difference) throw new Error(`differs by ${JSON.stringify(outcome.difference)}`);
  return outcome?.changed === true;
}

/** Returns the way in which the view was read. */
async function readAndCheck(run: Session, view: View): Promise<string> {
  const [outcome] = await run(`SELECT (SELECT json_agg(d) FROM (
    ${differenceQuery(`(${comparable(view, view.name)})`, comparable(view, `(${view.query})`))}) d) AS difference`);
  const [{ way } = {}] = await run("SELECT current_setting('tidemark.last_read') AS way");
  if (outcome?.difference)
    throw new Error(`read by ${way}, differs by ${JSON.stringify(outcome.difference)}`);
  return String(way);
}

/** One schema, several views over it that share logs and read each other, and one history of changes. */
export async function runScenario(seed: number): Promise<Outcome> {
  const dice = new Dice(seed);
  const { db, run } = await testDatabase();
  const tables = ["t0", "t1", "t2"].map((name) => generateTable(dice, name));
  await run(`SET jit = off; ${SHARED_OBJECTS}`);
  for (const table of tables)
    await run([table.definition, ...dice.times(1, 3, () => insertRows(dice, table))].join(";\n"));
  if (dice.chance(50)) await run("ANALYZE t0, t1, t2");

  const plain = await usableView(dice, run, "plain", tables);
  const native = await usableView(dice, run, "native", tables);
  await run(`CREATE VIEW plain AS ${plain.query}; CREATE MATERIALIZED VIEW native AS ${native.query}`);
  const relations: Relation[] = [...Array.from({ length: 6 }, () => tables).flat(), plain, native];

  const outcome: Outcome = { faults: [], completeOnlyReasons: [], changedViews: 0, ways: [] };
  const views = new Set<View>();
  const isRealTime = ({ name }: View): boolean => (seed + Number(name.slice(1))) % REAL_TIME_EVERY === 0;
  const orReport = (view: View, work: () => Promise<unknown>): Promise<unknown> =>
    work().catch((error: unknown) => {
      outcome.faults.push(`seed ${seed}, ${view.name}: ${describeError(error).message}\n${view.query}`);
      views.delete(view);
    });
  for (let index = 0; index < QUERIES_PER_SEED; index++) {
    const view = await usableView(dice, run, `v${index}`, relations);
    await orReport(view, async () => {
      const { explanation } = await createView(db, {
        ...view,
        realTime: isRealTime(view),
        log: seed % 4 === 0 ? "timestamp" : "commit-scn",
      });
      outcome.completeOnlyReasons.push(...explanation.reasons.map((reason) => `${reason}\n${view.query}`));
      if (explanation.fast) views.add(view);
      if (index < 2) relations.push(view);
    });
  }

  const changed = new Set<View>();
  for (let round = 1; round <= ROUNDS; round++) {
    await run(generateChange(dice, tables));
    if (dice.chance(30)) await run("REFRESH MATERIALIZED VIEW native");
    for (const view of [...views].filter(isRealTime))
      await orReport(view, async () => outcome.ways.push(await readAndCheck(run, view)));
    for (const view of [...views].filter(() => round === ROUNDS || dice.chance(75))) {
      const method = round < ROUNDS && dice.chance(4) ? "complete" : "fast";
      await orReport(view, async () => {
        if ((await refreshAndCheck(run, view, method)) && method === "fast") changed.add(view);
      });
    }
    if (dice.chance(30)) await run("SELECT tidemark.maintain()");
  }
  return { ...outcome, changedViews: changed.size };
}
