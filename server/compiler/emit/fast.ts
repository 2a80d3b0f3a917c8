import { quoteLiteral } from "../../database/quote";
import { atOneSnapshot, settingClauses, type Target } from "./definitions";
import { REFRESH_NOTES } from "./notes";
import type { Batch, Program, Step } from "./program";
import { type Logs, PLANNING, STEP_VARIABLES, type StepWriter } from "./steps";

/** A STABLE function cannot see writes made after it began, so a stage ends with each write to a store. */
function stagesOf(program: Program): Step[][] {
  const stages: Step[][] = [[]];
  for (const step of program.steps) {
    stages.at(-1)?.push(step);
    if (step.kind === "write") stages.push([]);
  }
  return stages.filter((stage) => stage.length > 0);
}

const madeIn = (stage: Step[]): Batch[] => stage.flatMap((step) => ("batch" in step ? step.batch : []));
const readIn = (stage: Step[]): Batch[] =>
  stage.flatMap((step) => [...step.inputs, ...(step.kind === "compute" ? step.needsAll : [])]);

/** The functions that run the steps of a fast refresh, and the rule that runs those. */
export function driverObjects(target: Target, steps: StepWriter, logs: Logs): string[] {
  const { prefix, viewId } = target;
  const stages = stagesOf(steps.program);
  const functions = stages.map((stage, index) => {
    const later = readIn(stages.slice(index + 1).flat());
    const inherited = [...new Set(readIn(stage))].filter((batch) => !madeIn(stage).includes(batch));
    // A cursor carries a batch to a later stage without writing it anywhere.
    const cursor = (batch: Batch): string => `handover := 'tidemark_${prefix}_${batch.name}';`;
    const statements = [
      ...(index === 0 ? [`PERFORM tidemark.begin_fast(${viewId}, most_rows);`] : []),
      ...inherited.map(
        (batch) =>
          `${cursor(batch)} FETCH FIRST FROM handover INTO ${batch.name};${later.includes(batch) ? "" : " CLOSE handover;"}`,
      ),
      ...stage.map((step) => steps.statement(step, logs, REFRESH_NOTES)),
      ...madeIn(stage)
        .filter((batch) => later.includes(batch))
        .map((batch) => `${cursor(batch)} OPEN handover SCROLL FOR SELECT ${batch.name};`),
    ];
    const variables = [...inherited, ...madeIn(stage)].map((batch) => steps.declaration(batch));
    const body = [
      "DECLARE",
      ...STEP_VARIABLES,
      "handover refcursor;",
      ...REFRESH_NOTES.variables,
      ...variables,
      "BEGIN",
      ...statements,
      "END",
    ];
    return `CREATE FUNCTION tidemark.${prefix}_stage${index + 1}(since tidemark.log_position, most_rows bigint)
      RETURNS void LANGUAGE plpgsql STABLE ${settingClauses(target, PLANNING)} AS ${quoteLiteral(body.join("\n  "))}`;
  });
  const actions = stages.map(
    (_, index) => `SELECT tidemark.${prefix}_stage${index + 1}(NEW.since, NEW.most_rows)`,
  );
  const parameters = "NULL::tidemark.log_position AS since, NULL::bigint AS most_rows";
  return [...functions, ...atOneSnapshot(target, `tidemark.${prefix}_fast`, parameters, actions)];
}
