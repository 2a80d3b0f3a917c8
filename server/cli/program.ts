import { Command } from "commander";
import manifest from "../../package.json";
import { addAdopt } from "./commands/adopt";
import { addAlerts } from "./commands/alerts";
import { addAlter } from "./commands/alter";
import { addApprove } from "./commands/approve";
import { addAssess } from "./commands/assess";
import { addAudit } from "./commands/audit";
import { addCancel } from "./commands/cancel";
import { addCapture } from "./commands/capture";
import { addCheckConfig } from "./commands/check-config";
import { addCreate } from "./commands/create";
import { addDemo } from "./commands/demo";
import { addDoctor } from "./commands/doctor";
import { addDrop } from "./commands/drop";
import { addEject } from "./commands/eject";
import { addExplain } from "./commands/explain";
import { addInstall } from "./commands/install";
import { addLog } from "./commands/log";
import { addMaintain } from "./commands/maintain";
import { addMute } from "./commands/mute";
import { addPolicy } from "./commands/policy";
import { addPreflight } from "./commands/preflight";
import { addPurge } from "./commands/purge";
import { addRebind } from "./commands/rebind";
import { addRefresh } from "./commands/refresh";
import { addRelease } from "./commands/release";
import { addScheduler } from "./commands/scheduler";
import { addServe } from "./commands/serve";
import { addStats } from "./commands/stats";
import { addStatus } from "./commands/status";
import { addUninstall } from "./commands/uninstall";
import { addVerify } from "./commands/verify";
import { parseUrl } from "./options/global";
import { acceptYesEverywhere } from "./output/confirm";

const COMMAND_GROUPS = {
  "Setting up:": [addAssess, addPreflight, addInstall, addUninstall],
  "Defining views:": [addCreate, addAlter, addDrop, addExplain, addAdopt, addEject, addRebind],
  "Refreshing:": [addRefresh, addVerify, addCancel, addApprove, addScheduler, addStats],
  "Logs:": [addLog, addPolicy, addPurge, addRelease, addCapture, addMaintain],
  "Watching:": [addStatus, addDoctor, addAlerts, addMute, addAudit],
  "Serving:": [addServe, addCheckConfig, addDemo],
};

export function createProgram(): Command {
  const program = new Command("tidemark")
    .description(manifest.description)
    .version(manifest.version)
    .option("--url <url>", "the database (default: DATABASE_URL, then libpq's PG* variables)", parseUrl)
    .option("--json", "print the result, or the error, as JSON")
    .configureHelp({ showGlobalOptions: true })
    // Usage errors are printed with all other errors, so that they follow --json and hide passwords.
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const [heading, commands] of Object.entries(COMMAND_GROUPS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  program.commandsGroup("Help:").helpCommand(true);
  acceptYesEverywhere(program);
  return program;
}
