import type { Logger } from "pino";
import { completeConfiguration } from "../configuration/complete";
import { connect, disconnect } from "../database/connect";
import { describeError, TidemarkError } from "../errors";
import { type Cluster, startCluster } from "../local-postgres/cluster";
import type { Address } from "../serve/listen";
import { requireDashboardBuild } from "../serve/load-next";
import { serve } from "../serve/serve";
import { upgrade } from "../upgrade/upgrade";
import { seedShop } from "./seed";
import { runTraffic } from "./traffic";

export interface DemoSettings {
  folder: string;
  address: Address;
  publicUrl?: string;
  logger: Logger;
  signal: AbortSignal;
  onReady(urls: { signInUrl: string; databaseUrl: string }): void;
}

/** Quick enough to watch, while consumed log rows still pile up between rounds for a manual purge. */
const PACE = { sampleIntervalMs: 2000, logPurgeIntervalMs: 45_000, statisticsIntervalMs: 20_000 };

function startDemoCluster(folder: string): Promise<Cluster> {
  return startCluster(folder, { max_wal_size: "128MB" }).catch((error) => {
    if (describeError(error).code !== "postgres_running") throw error;
    throw new TidemarkError(
      "demo_running",
      `The demo is already running, with its data in ${folder}.`,
      "Use that one, stop it with Ctrl-C, or give this one another folder with --data-dir.",
    );
  });
}

async function serveShop(
  databaseUrl: string,
  { address, publicUrl, logger, signal, onReady }: DemoSettings,
): Promise<void> {
  const db = connect(databaseUrl);
  const closing = new AbortController();
  let traffic: Promise<void> | undefined;
  try {
    // This database is the demo's own, so a newer build migrates it without asking.
    await upgrade(db);
    traffic = runTraffic(db, logger, closing.signal);
    const { configuration, linkToken } = completeConfiguration(databaseUrl);
    await serve({
      configuration: { ...configuration, publicUrl },
      linkToken,
      address,
      maintenance: { logger, ...PACE },
      signal,
      onReady: (signInUrl) => onReady({ signInUrl, databaseUrl }),
    });
  } finally {
    closing.abort();
    // Disconnecting also ends an order that is waiting for somebody's lock.
    await Promise.all([disconnect(db), traffic]);
  }
}

/** Runs until the signal aborts, then stops the dashboard and maintenance, the writes, and PostgreSQL. */
export async function runDemo(settings: DemoSettings): Promise<void> {
  const { folder, logger, signal } = settings;
  requireDashboardBuild();
  let cluster: Cluster | undefined;
  try {
    cluster = await startDemoCluster(folder);
    await serveShop(await seedShop(cluster, logger, signal), settings);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await cluster?.stop();
  }
}
