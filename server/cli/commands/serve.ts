import type { Command } from "commander";
import { type CatalogStatus, catalogRefusal, catalogStatus } from "../../catalog/status";
import type { Database } from "../../database/connect";
import {
  type ConfigurationOptions,
  loadConfiguration,
  withConfigurationOptions,
} from "../options/configuration";
import { type ListenOptions, listenAddress, withListenOptions } from "../options/listen";
import { ask, type ConfirmOptions, hasTerminal } from "../output/confirm";
import { printResult } from "../output/print";
import { stopSignal } from "../stop-signal";
import { withDatabase } from "../with-database";

interface ServeOptions extends ListenOptions, ConfirmOptions, ConfigurationOptions {
  offerInstall?: boolean;
}

type CatalogState = CatalogStatus["state"];

const OFFERS: Partial<Record<CatalogState, string>> = {
  missing: "Install Tidemark's catalog in this database? It adds schema tidemark and changes nothing else.",
  outdated: "Migrate Tidemark's catalog in this database to this build?",
};

async function catalogAfterOffer(db: Database, { offerInstall, yes }: ServeOptions): Promise<CatalogState> {
  const { state } = await catalogStatus(db);
  const offer = OFFERS[state];
  if (!offer || !offerInstall) return state;
  if (!yes && !(hasTerminal() && (await ask(offer)))) return state;
  const { upgrade } = await import("../../upgrade/upgrade");
  await upgrade(db);
  return "current";
}

function catalogNotice(state?: CatalogState): string[] {
  if (!state || state === "current") return [];
  const { message, hint } = catalogRefusal(state);
  const fix = OFFERS[state] ? "Use the dashboard's button, or run `tidemark install`." : hint;
  return [`${message} ${fix} Maintenance waits until then.`];
}

async function runServe(options: ServeOptions): Promise<void> {
  const address = listenAddress(options);
  const [{ serve }, { createLogger }] = await Promise.all([
    import("../../serve/serve"),
    import("../output/logger"),
  ]);
  const { listsDatabases, ...completed } = await loadConfiguration(options);
  const run = (signal: AbortSignal, catalog?: CatalogState): Promise<void> =>
    serve({
      ...completed,
      address,
      maintenance: { logger: createLogger(options) },
      signal,
      onReady: (signInUrl) =>
        printResult(options, { signInUrl, catalog }, [...catalogNotice(catalog), `Sign in at ${signInUrl}`]),
    });
  const checkFirst = async (db: Database, signal: AbortSignal): Promise<void> =>
    run(signal, await catalogAfterOffer(db, options));
  // A listed database is not waited for: one that is down must not keep the others from being served.
  await (listsDatabases ? run(stopSignal()) : withDatabase(options, checkFirst, { stopsItself: true }));
  // The dashboard's bundle has a connection pool of its own, which would keep the process alive.
  process.exit();
}

export function addServe(program: Command): void {
  withConfigurationOptions(withListenOptions(program.command("serve")))
    .description("run the dashboard, the refresh scheduler and maintenance")
    .option("--offer-install", "on a terminal, ask whether to install a missing or outdated catalog")
    .action((_, command: Command) => runServe(command.optsWithGlobals()));
}
