import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readConfig, shareConfig } from "../config";
import type { Database } from "../database/connect";
import { type MaintenanceOptions, startMaintenance } from "../maintenance/service";
import { startDashboard } from "./dashboard";
import type { Address } from "./listen";

export interface ServeSettings {
  address: Address;
  /** The same database as `db`, for the dashboard's own pool. */
  databaseUrl?: string;
  maintenance: MaintenanceOptions;
  signal: AbortSignal;
  onReady(signInUrl: string): void;
}

/** Runs the dashboard with maintenance beside it, until the signal aborts and both have stopped. */
export async function serve(db: Database, settings: ServeSettings): Promise<void> {
  const { address, databaseUrl, signal, onReady } = settings;
  if (signal.aborted) return;
  const stopping = once(signal, "abort");
  const token = readConfig().token ?? randomBytes(24).toString("hex");
  shareConfig({ databaseUrl, token });
  const dashboard = await startDashboard(address);
  const maintenance = startMaintenance(db, settings.maintenance);
  onReady(`${dashboard.origin}/sign-in?${new URLSearchParams({ token })}`);
  await stopping;
  await Promise.all([dashboard.stop(), maintenance.stop()]);
}
