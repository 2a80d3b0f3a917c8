import { once } from "node:events";
import type { Logger } from "pino";
import type { Completed } from "../configuration/complete";
import { windUpDashboardWork } from "../configuration/dashboard-work";
import type { NamedDatabase } from "../configuration/schema";
import { shareWithDashboard } from "../configuration/shared";
import { connect, type Database, disconnect } from "../database/connect";
import { describeError, TidemarkError } from "../errors";
import { type MaintenanceOptions, startMaintenance } from "../maintenance/service";
import { alertSettings } from "../monitoring/alerts/settings";
import { startMonitoring } from "../monitoring/service";
import { preflight } from "../preflight/preflight";
import { startDashboard } from "./dashboard";
import type { Address } from "./listen";

export interface ServeSettings extends Completed {
  address: Address;
  maintenance: MaintenanceOptions;
  signal: AbortSignal;
  onReady(signInUrl: string): void;
}

function openPool(database: NamedDatabase): NamedDatabase & { db: Database } {
  try {
    return { ...database, db: connect(database.url) };
  } catch (error) {
    const { code, message, hint } = describeError(error);
    throw new TidemarkError(code, `Database ${database.name}: ${message}`, hint);
  }
}

/** Maintenance reports a database that cannot be reached, so this need not. */
async function logPreflight(db: Database, logger: Logger): Promise<void> {
  const checks = await preflight(db, { schemas: [] }).catch(() => []);
  for (const { status, detail, fixes } of checks) {
    if (status === "failed") logger.warn({ fixes }, "Preflight: %s", detail);
  }
}

/** One database's background work, on a pool of its own so that it waits for no other. Returns what stops it. */
function tend(
  { name, url, db }: NamedDatabase & { db: Database },
  settings: ServeSettings,
): () => Promise<void> {
  const isAlone = settings.configuration.databases.length === 1;
  const logger = settings.maintenance.logger.child(isAlone ? {} : { database: name });
  void logPreflight(db, logger);
  const maintenance = startMaintenance(db, { ...settings.maintenance, logger });
  const stopMonitoring = startMonitoring({ ...alertSettings(settings.configuration, { name }), url, logger });
  return async () => {
    await Promise.all([maintenance.stop(), stopMonitoring()]);
    await disconnect(db);
  };
}

/** Runs the dashboard with each database's maintenance beside it, until the signal aborts and all have stopped. */
export async function serve(settings: ServeSettings): Promise<void> {
  const { configuration, linkToken, address, signal, onReady } = settings;
  const { logger } = settings.maintenance;
  if (signal.aborted) return;
  const stopping = once(signal, "abort");
  const databases = configuration.databases.map(openPool);
  shareWithDashboard(configuration, logger);
  const dashboard = await startDashboard(address, configuration);
  const stops = databases.map((database) => tend(database, settings));
  if (configuration.publicUrl) logger.info("Listening on %s", dashboard.origin);
  const query = linkToken ? `?${new URLSearchParams({ token: linkToken })}` : "";
  onReady(`${configuration.publicUrl ?? dashboard.origin}/sign-in${query}`);
  await stopping;
  logger.info("Stopping");
  await Promise.all([dashboard.stop().then(windUpDashboardWork), ...stops.map((stop) => stop())]);
}
