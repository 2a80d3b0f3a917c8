import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "@/components/data/job";
import { type Outcome, settle } from "@/server/auth/guard";
import type { Person } from "@/server/auth/roles";
import { dashboardWork } from "@/server/configuration/dashboard-work";
import { TidemarkError } from "@/server/errors";

/** Next runs a tab's actions one at a time, so none may hold its request for longer than this. */
const ANSWER_WITHIN_MS = 300;
const KEEP_RESULT_MS = 600_000;

// Actions and handlers are bundled apart, and share nothing but the process.
const shared = globalThis as { tidemarkJobs?: Map<string, Promise<Outcome<unknown>>> };
shared.tidemarkJobs ??= new Map();
const jobs = shared.tidemarkJobs;

/** Only the person who started a job is told how it ended. */
const keyOf = ({ name, role }: Person, id: string): string => JSON.stringify([name, role, id]);

/** The job, with its outcome if it has ended or is just about to. */
export async function readJob<Data>(person: Person, id: string): Promise<Job<Data>> {
  const ending = jobs.get(keyOf(person, id)) as Promise<Outcome<Data>> | undefined;
  if (!ending) {
    throw new TidemarkError(
      "not_found",
      "This server no longer knows how that work ended.",
      "It may have restarted. The page shows what the database holds now.",
    );
  }
  return { id, outcome: await Promise.race([ending, sleep(ANSWER_WITHIN_MS, undefined)]) };
}

/** The work goes on whether or not anybody waits for it. */
export function startJob<Data>(person: Person, work: () => Promise<Data>): Promise<Job<Data>> {
  const id = randomUUID();
  const ending = settle(work);
  jobs.set(keyOf(person, id), ending);
  dashboardWork.running.add(ending);
  ending.then(() => dashboardWork.running.delete(ending));
  ending.then(() => setTimeout(() => jobs.delete(keyOf(person, id)), KEEP_RESULT_MS).unref());
  return readJob(person, id);
}
