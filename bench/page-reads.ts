import { findRead, type ReadInput, type ReadName, runRead } from "../server/catalog/reads/registry";
import type { Database } from "../server/database/connect";
import { elapsed, median } from "./harness";

type Request = { [Name in ReadName]: [Name, ReadInput<Name>] }[ReadName];

const EVERY_PAGE: Request[] = [
  ["status", {}],
  ["sampler", {}],
  ["scheduler", {}],
];
const range = "15m";
const id = 1;

/** What each page polls. */
export const PAGES: Record<string, Request[]> = {
  Overview: [
    ["verdicts", {}],
    ["series", { measure: "log-bytes", range }],
    ["series", { measure: "view-lag", range }],
  ],
  Logs: [
    ["logs", {}],
    ["series", { measure: "log-bytes", range }],
    ["policy", {}],
  ],
  "A log": [
    ["log", { id }],
    ["series", { measure: "log-bytes", range, id }],
    ["policy", { id }],
    ["purges", { id }],
  ],
  "Views by name": [["views", {}]],
  "Views, worst first": [["views", { order: "worst" }]],
  "Views, filtered": [["views", { search: "report_1" }]],
  "A view": [
    ["view", { id }],
    ["series", { measure: "view-lag", range, id }],
    ["refreshes", { id }],
    ["pending", { id }],
    ["stats-level", { id }],
  ],
  Native: [["native-views", {}]],
  Graph: [["graph", {}]],
  Retention: [
    ["retention", {}],
    ["retention-summary", {}],
    ["stats-level", {}],
  ],
  Scheduler: [
    ["builds", {}],
    ["running", {}],
    ["rebuilds", {}],
    ["scheduler-settings", {}],
  ],
  Rounds: [
    ["tasks", {}],
    ["rounds", { task: "log_purge" }],
    ["recent-rounds", { task: "log_purge" }],
  ],
  "New view": [["completions", {}]],
  Alerts: [
    ["alerts", {}],
    ["alerting", {}],
    ["verifications", {}],
  ],
  Audit: [
    ["audit", {}],
    ["audit-actions", {}],
  ],
  Doctor: [["problems", {}]],
};

/** A page's reads, made one after another. */
export async function pollPage(db: Database, requests: Request[]): Promise<void> {
  for (const [name, input] of [...EVERY_PAGE, ...requests]) await runRead(db, findRead(name), input);
}

const MOST_RUNS = 9;
const ENOUGH_MS = 2000;

/** The median milliseconds of several runs, or of fewer if they are slow. */
export async function typicalTime(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  const start = performance.now();
  while (times.length < MOST_RUNS && performance.now() - start < ENOUGH_MS) times.push(await elapsed(work));
  return median(times);
}
