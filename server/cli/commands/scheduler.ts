import { type Command, Option } from "commander";
import { readScheduler } from "../../maintenance/refresher/liveness";
import {
  readSchedulerSettings,
  SCHEDULER_FIELDS,
  setSchedulerSettings,
} from "../../maintenance/refresher/settings";
import type { GlobalOptions } from "../options/global";
import { printResult } from "../output/print";
import { describeScheduler } from "../output/status-notes";
import { withCatalog } from "../with-database";
import { describeSettings, flagOf } from "./policy";

interface SchedulerOptions extends GlobalOptions {
  pause?: boolean;
  resume?: boolean;
}

function scheduler(options: SchedulerOptions): Promise<void> {
  const changes = Object.fromEntries(
    Object.entries(options).filter(([setting]) => setting in SCHEDULER_FIELDS),
  );
  if (options.pause || options.resume) changes.paused = options.pause ?? false;
  return withCatalog(options, async (db) => {
    const settings = await (Object.keys(changes).length
      ? setSchedulerSettings(db, changes)
      : readSchedulerSettings(db));
    const status = await readScheduler(db);
    printResult(options, { ...status, settings }, [
      ...describeSettings(SCHEDULER_FIELDS, settings),
      "",
      ...describeScheduler(status),
    ]);
  });
}

export function addScheduler(program: Command): void {
  const command = program
    .command("scheduler")
    .description('show or change the settings of the scheduler; "default" puts one back')
    .addOption(new Option("--pause", "start no scheduled refresh of any view").conflicts("resume"))
    .option("--resume", "end that pause")
    .action(() => scheduler(command.optsWithGlobals()));
  for (const [setting, { meaning }] of Object.entries(SCHEDULER_FIELDS)) {
    command.option(`${flagOf(setting)} <value>`, meaning);
  }
}
