import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { Logger } from "pino";
import { connect, disconnect } from "../database/connect";
import { databaseClock } from "../maintenance/clock";
import type { Context } from "../maintenance/context";
import { ProblemLog } from "../maintenance/problem-log";
import { type Job, repeat } from "../maintenance/repeat";
import { checkAlerts, handOver } from "./alerts/check";
import { deliver } from "./alerts/deliver";
import type { Sender } from "./alerts/message";
import { OutageWatch } from "./alerts/outage";
import type { AlertSettings } from "./alerts/settings";
import type { Webhook } from "./alerts/webhook";
import { verifyJob } from "./verify/job";

export interface MonitoringOptions extends AlertSettings {
  url?: string;
  logger: Logger;
}

const LOOK_INTERVAL_MS = 5000;
/** Enough for a message that is on its way to be marked as sent. */
const STOP_GRACE_MS = 2000;

function everyLook(name: string, work: () => Promise<void>): Job {
  return { name, run: () => work().then(() => LOOK_INTERVAL_MS) };
}

function checkJob(context: Context, problems: ProblemLog, watcher: string): Job {
  return everyLook("alerts", async () => {
    const unread = await checkAlerts(context, watcher);
    if (unread?.length === 0) problems.clear("conditions");
    for (const problem of unread ?? [])
      problems.report("conditions", "Some alerts cannot be checked", problem);
  });
}

function deliveryJob(context: Context, problems: ProblemLog, sender: Sender, webhook: Webhook): Job {
  const headline = `Webhook ${webhook.key} did not take a message`;
  return everyLook(`webhook ${webhook.key}`, async () => {
    const result = await deliver(context, sender, webhook);
    if (result === "sent") problems.clear(headline);
    else if (result) problems.report(headline, headline, { code: "webhook_failed", message: result.reason });
  });
}

/**
 * Starts one database's alerts and scheduled verification, and returns what stops them. They have a pool of their
 * own, so that a scheduler which has used up its connections can still be reported.
 */
export function startMonitoring(options: MonitoringOptions): () => Promise<void> {
  const db = connect(options.url);
  const stopping = new AbortController();
  const context = { db, clock: databaseClock, signal: stopping.signal };
  const problems = new ProblemLog(options.logger);
  const watcher = randomUUID();
  const { webhooks } = options;
  const outage = new OutageWatch(db, watcher, options, webhooks);
  const jobs = [
    checkJob(context, problems, watcher),
    everyLook("outages", () => outage.look(performance.now())),
    ...webhooks.map((webhook) => deliveryJob(context, problems, options, webhook)),
    verifyJob(context),
  ];
  const ended = Promise.all(jobs.map((job) => repeat(context, problems, job)));
  return async () => {
    stopping.abort();
    // If that fails, the watch lapses by itself.
    const handedOver = ended.then(() => handOver(db, watcher)).catch(() => undefined);
    await Promise.race([handedOver, setTimeout(STOP_GRACE_MS, undefined, { ref: false })]);
    await disconnect(db);
  };
}
