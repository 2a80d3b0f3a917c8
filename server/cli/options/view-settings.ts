import { type Command, Option } from "commander";
import type { ViewChanges } from "../../views/alter";
import type { RefreshMethod } from "../../views/install-plan";

const REFRESH_METHODS: RefreshMethod[] = ["fast", "force", "complete"];

export interface ViewSettingOptions {
  refresh?: RefreshMethod;
  realTime?: boolean;
  targetLag?: string;
  onDemand?: boolean;
  cron?: string;
  timeZone?: string;
  pause?: boolean;
  resume?: boolean;
}

/** In any case, since DBAs and the dashboard write FAST. */
export function methodOption(flags: string, description: string): Option {
  const option = new Option(flags, description).choices(REFRESH_METHODS);
  const choose = option.parseArg;
  return option.argParser((text: string, previous: string) => choose?.(text.toLowerCase(), previous) ?? text);
}

/** The settings that `create`, `alter` and `adopt` share. */
export function withViewSettings(command: Command): Command {
  return command
    .addOption(
      methodOption("--refresh <method>", "force refreshes fast when it can, and otherwise completely"),
    )
    .option("--real-time", "add the pending changes to every read, so that it gives the current answer")
    .option("--no-real-time", "show the rows of the last refresh")
    .option("--target-lag <interval>", 'how far behind `serve` lets the view fall, such as 30s or "5 min"')
    .addOption(
      new Option("--cron <expression>", 'refresh at these times, such as "0 3 * * *"').conflicts("targetLag"),
    )
    .option("--time-zone <zone>", "the zone in which --cron is read, such as Europe/Paris (default: UTC)")
    .addOption(
      new Option("--on-demand", "refresh only when asked").conflicts(["targetLag", "cron", "timeZone"]),
    )
    .addOption(new Option("--pause", "keep the scheduler from refreshing it").conflicts("resume"))
    .option("--resume", "end a pause, or the wait after a failure or a cancel");
}

export function viewSettings({
  refresh,
  realTime,
  targetLag,
  onDemand,
  cron,
  timeZone,
  pause,
  resume,
}: ViewSettingOptions): ViewChanges {
  return {
    refresh,
    realTime,
    targetLag: onDemand ? null : targetLag,
    cron,
    timeZone,
    paused: pause ?? (resume ? false : undefined),
  };
}
