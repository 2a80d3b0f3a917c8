import { sql } from "drizzle-orm";
import { z } from "zod";
import { auditFilter, listAudit, listAuditActions } from "../../audit/read";
import type { Database, Executor } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { AT_A_GLANCE } from "../../logs/backlog/all-pending-rows";
import { readPendingTasks } from "../../logs/backlog/pending-tasks";
import { diagnose } from "../../logs/doctor/diagnose";
import { readPurgeRun } from "../../logs/purge/read";
import { readScheduler } from "../../maintenance/refresher/liveness";
import { listAlerts, readAlerting } from "../../monitoring/alerts/read";
import { listVerifications } from "../../monitoring/verify/read";
import { readRefreshDetails } from "../../views/statistics/details";
import { rounds } from "../schema/maintenance";
import { requireCatalog } from "../status";
import { listBuilds } from "./builds";
import { readCompletions } from "./completions";
import { readGraph } from "./graph/graph";
import { readDatabaseStatus, readSamplerStatus } from "./health";
import { listLogs, readLog } from "./logs";
import { listNativeViews } from "./native-views";
import { readLogPolicySheet, readSchedulerSheet, readSystemPolicySheet } from "./policy";
import { listPurgeRuns } from "./purge-runs";
import { listRefreshes } from "./refresh-history";
import { listRetention, summariseRetention } from "./retention";
import { listRounds, listTasks, recentRounds } from "./rounds";
import { listRebuilds, listRunningRefreshes } from "./scheduler";
import { MEASURES, RANGES, readSeries } from "./series";
import { readStatsLevelSetting } from "./stats-level";
import { readVerdicts } from "./verdicts";
import { readView } from "./view-detail";
import { listViews } from "./views";

export interface Read<Input = unknown, Result = unknown> {
  input: z.ZodType<Input>;
  run(db: Executor, input: Input): Promise<Result>;
}

const read = <Input, Result>(
  input: z.ZodType<Input>,
  run: (db: Executor, input: NoInfer<Input>) => Promise<Result>,
): Read<Input, Result> => ({ input, run });

export const keyOf = <Key extends string>(record: Record<Key, unknown>): z.ZodType<Key> =>
  z.enum(Object.keys(record) as Key[]);

const id = z.coerce.number().pipe(z.int32());
const none = z.object({});
const byId = z.object({ id });
const paged = { page: id.optional() };
const filtered = { ...paged, search: z.string().optional() };
const task = z.enum(rounds.task.enumValues);

/** Everything that the dashboard polls, each at /api/<name>. */
export const READS = {
  status: read(none, readDatabaseStatus),
  sampler: read(none, readSamplerStatus),
  verdicts: read(none, readVerdicts),
  series: read(z.object({ measure: keyOf(MEASURES), range: keyOf(RANGES), id: id.optional() }), readSeries),
  logs: read(z.object({ ...filtered, order: z.enum(["largest", "name"]).optional() }), listLogs),
  log: read(byId, (db, input) => readLog(db, input.id)),
  policy: read(byId.partial(), (db, input) =>
    input.id === undefined ? readSystemPolicySheet(db) : readLogPolicySheet(db, input.id),
  ),
  purges: read(byId.extend(paged), listPurgeRuns),
  purge: read(byId, (db, input) => readPurgeRun(db, input.id)),
  views: read(
    z.object({
      ...filtered,
      order: z.enum(["name", "worst"]).optional(),
      show: z.enum(["all", "attention", "paused"]).optional(),
    }),
    listViews,
  ),
  view: read(byId, (db, input) => readView(db, input.id)),
  pending: read(byId, (db, input) => readPendingTasks(db, input.id)),
  scheduler: read(none, readScheduler),
  "scheduler-settings": read(none, readSchedulerSheet),
  builds: read(none, listBuilds),
  running: read(none, listRunningRefreshes),
  rebuilds: read(z.object(paged), listRebuilds),
  refreshes: read(byId.extend(paged), listRefreshes),
  refresh: read(z.object({ id: z.coerce.number().pipe(z.int()) }), (db, input) =>
    readRefreshDetails(db, input.id),
  ),
  "stats-level": read(byId.partial(), (db, input) => readStatsLevelSetting(db, input.id)),
  "native-views": read(
    z.object({ ...filtered, order: z.enum(["largest", "name"]).optional() }),
    listNativeViews,
  ),
  retention: read(
    z.object({ ...filtered, order: z.enum(["name", "longest", "records"]).optional() }),
    listRetention,
  ),
  "retention-summary": read(none, summariseRetention),
  graph: read(z.object({ focus: z.string().optional() }), readGraph),
  completions: read(none, readCompletions),
  problems: read(none, diagnose),
  audit: read(auditFilter.extend(paged), listAudit),
  "audit-actions": read(none, listAuditActions),
  alerts: read(
    z.object({
      ...filtered,
      order: z.enum(["gravest", "newest"]).optional(),
      show: z.enum(["open", "resolved"]).optional(),
    }),
    listAlerts,
  ),
  alerting: read(none, readAlerting),
  verifications: read(z.object(paged), listVerifications),
  tasks: read(none, listTasks),
  rounds: read(z.object({ ...paged, task, show: z.enum(["all", "errors"]).optional() }), listRounds),
  "recent-rounds": read(z.object({ task }), (db, input) => recentRounds(db, input.task)),
};

export type ReadName = keyof typeof READS;
export type ReadInput<Name extends ReadName> = z.output<(typeof READS)[Name]["input"]>;
export type ReadResult<Name extends ReadName> = Awaited<ReturnType<(typeof READS)[Name]["run"]>>;

export function findRead(name: string): Read {
  if (Object.hasOwn(READS, name)) return READS[name as ReadName];
  throw new TidemarkError(
    "not_found",
    "There is no such endpoint.",
    `Try one of: ${Object.keys(READS).join(", ")}.`,
  );
}

/** At one snapshot, and briefly: a tab left open must never hold up a purge or somebody's DDL. */
export function runRead<Input, Result>(
  db: Database,
  what: Read<Input, Result>,
  input: Input,
): Promise<Result> {
  return db.transaction(
    async (tx) => {
      await tx.execute(sql`
        SELECT set_config('lock_timeout', '1s', true), set_config('statement_timeout', '20s', true),
               set_config('idle_in_transaction_session_timeout', '20s', true), set_config('jit', 'off', true),
               ${AT_A_GLANCE}`);
      if (what !== (READS.status as Read)) await requireCatalog(tx);
      return what.run(tx, input);
    },
    { isolationLevel: "repeatable read", accessMode: "read only" },
  );
}
