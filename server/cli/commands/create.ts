import { type Command, Option } from "commander";
import type { PublicationConsent } from "../../catalog/publications";
import { LOG_KINDS } from "../../catalog/schema/views";
import type { CreatedView } from "../../views/create";
import { collect, type GlobalOptions } from "../options/global";
import { type QuerySource, readQuery, withQuerySource } from "../options/query-source";
import { type ViewSettingOptions, viewSettings, withViewSettings } from "../options/view-settings";
import { showingBuild } from "../output/build-progress";
import { printJson, printResult } from "../output/print";
import { usageError } from "../output/problem";
import { realTimeWarningLines } from "../output/real-time-warning";
import { schedulerWarningLines } from "../output/scheduler-warning";
import { withCatalog } from "../with-database";
import { describeAdvice } from "./explain";
import { allowPublicationOption } from "./install";
import { describeRefresh } from "./refresh";

interface CreateOptions extends GlobalOptions, QuerySource, ViewSettingOptions, PublicationConsent {
  log?: (typeof LOG_KINDS)[number];
  index?: string[];
  unique?: string[];
  data: boolean;
  replace?: boolean;
  sql?: boolean;
}

const DEFAULTS = `
By default the refresh method is force, and the target lag is 5 minutes for a view that reads a log.`;

async function create(name: string, options: CreateOptions): Promise<void> {
  const query = await readQuery(options);
  if (query === undefined) throw usageError("The view needs a query.", "Give it with --query or --file.");
  const { createView } = await import("../../views/create");
  const { replaceView } = await import("../../views/replace/replace");
  await withCatalog(options, async (db) => {
    const wanted = {
      name,
      query,
      log: options.log,
      ...viewSettings(options),
      indexes: options.index,
      uniqueIndexes: options.unique,
      withData: options.data,
      allowPublication: options.allowPublication,
    };
    if (options.sql) {
      const script = await (await import("../../views/script/create-script")).createScript(db, wanted);
      return void (options.json ? printJson(script) : process.stdout.write(script.sql));
    }
    const view: CreatedView & { notes?: string[] } = await showingBuild(name, (onProgress) =>
      (options.replace ? replaceView : createView)(db, wanted, onProgress),
    );
    printResult(options, view, [
      `${view.notes ? "Replaced" : "Created"} ${view.name}.`,
      ...(view.notes ?? []),
      view.refresh ? describeRefresh(view.refresh) : "It cannot be read until its first refresh.",
      ...(options.refresh === "complete" && !options.realTime ? [] : describeAdvice(view.explanation)),
      ...(await realTimeWarningLines(db, view.id)),
      ...(await schedulerWarningLines(db)),
    ]);
  });
}

export function addCreate(program: Command): void {
  withViewSettings(withQuerySource(program.command("create")))
    .description("create a view, with a log on each table that it reads")
    .argument("<name>", "the view's name, as spelled in SQL")
    .option("--index <columns>", 'index the view on these columns, such as "a, b"; may be repeated', collect)
    .option("--unique <columns>", "the same, with a unique index", collect)
    .option(
      "--replace",
      "if the view exists, build the new one beside it and swap; it keeps what is not given",
    )
    .addOption(
      new Option("--sql", "print SQL that creates it in any copy of this schema, instead").conflicts(
        "replace",
      ),
    )
    .option("--no-data", "leave the view unfilled until its first refresh")
    .addOption(
      new Option("--log <kind>", "the kind of log, for tables that have none (default: commit-scn)").choices(
        LOG_KINDS,
      ),
    )
    .addOption(allowPublicationOption())
    .addHelpText("after", DEFAULTS)
    .action((name: string, _, command: Command) => create(name, command.optsWithGlobals()));
}
