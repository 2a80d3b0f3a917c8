import type { Command } from "commander";
import { type AlertRow, listAlerts, readAlerting } from "../../monitoring/alerts/read";
import {
  type ConfigurationOptions,
  loadConfiguration,
  withConfigurationOptions,
} from "../options/configuration";
import { type Column, count, section, table } from "../output/format";
import { printResult } from "../output/print";
import { withCatalog } from "../with-database";
import { MUTE_COLUMNS } from "./mute";

interface AlertsOptions extends ConfigurationOptions {
  resolved?: boolean;
  check?: boolean;
}

const MOST_LISTED = 10_000;

const COLUMNS: Column<AlertRow>[] = [
  { title: "ALERT", cell: ({ kind }) => kind },
  { title: "STATE", cell: ({ state, mutedUntil }) => (mutedUntil ? `${state}, muted` : state) },
  { title: "SUBJECT", cell: ({ subject }) => subject || null },
  { title: "SINCE", cell: ({ since }) => since },
  { title: "CAUSE", cell: ({ message }) => message },
];

function list(options: AlertsOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const show = options.resolved ? "resolved" : "open";
    const { rows, total } = await listAlerts(db, { show, pageSize: MOST_LISTED });
    const alerting = await readAlerting(db);
    const { isWatched, mutes, webhooks } = alerting;
    printResult(options, { total, alerts: rows, ...alerting }, [
      ...(isWatched ? [] : ["No server has checked for alerts lately, so this may be out of date."]),
      ...(total ? table(COLUMNS, rows) : [`No ${show} alert is on record.`]),
      ...(total > rows.length ? [`And ${count(total - rows.length)} more.`] : []),
      ...section("Mutes:", mutes.length ? table(MUTE_COLUMNS, mutes) : []),
      ...section(
        "Webhooks:",
        webhooks.map(
          ({ key, lastError, lastSentAt }) =>
            `${key}  ${lastError ?? `Last message: ${lastSentAt ?? "none"}`}`,
        ),
      ),
    ]);
  });
}

async function check(options: AlertsOptions): Promise<void> {
  const { checkOnce } = await import("../../monitoring/alerts/check-once");
  const { configuration } = await loadConfiguration(options);
  const checked = await Promise.all(
    configuration.databases.map((database) => checkOnce(configuration, database)),
  );
  const lines = checked.map(({ database, problems }) => `${database}: ${problems.join(" ") || "checked."}`);
  printResult(options, checked, lines);
  if (checked.some(({ problems }) => problems.length > 0)) process.exitCode = 1;
}

export function addAlerts(program: Command): void {
  withConfigurationOptions(program.command("alerts"))
    .description("show the open alerts, the mutes, and how delivery to webhooks stands")
    .option("--resolved", "show past alerts instead")
    .option("--check", "for cron: check and send once, so that webhooks hear of it when no server is running")
    .action((_, command: Command) => {
      const options: AlertsOptions = command.optsWithGlobals();
      return options.check ? check(options) : list(options);
    });
}
