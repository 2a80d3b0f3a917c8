import type { Command } from "commander";
import { formatBytes } from "../../catalog/reads/format";
import { previewRelease, type ReleasePreview, releaseView } from "../../logs/release/release";
import { whoRefreshes } from "../../logs/release/wording";
import type { GlobalOptions } from "../options/global";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { count, duration, table } from "../output/format";
import { printResult } from "../output/print";
import { withCatalog } from "../with-database";

interface ReleaseOptions extends GlobalOptions, ConfirmOptions {
  dryRun?: boolean;
}

function describeEffect(preview: ReleasePreview): string[] {
  const { name, logs, completeMs } = preview;
  const cost = completeMs === null ? "" : `; the last one took ${duration(completeMs)}`;
  return [
    `${name} keeps its rows, and its next refresh will be complete${cost}.`,
    whoRefreshes(preview),
    "",
    ...table(
      [
        { title: "LOG OF", cell: (log) => log.table },
        { title: "UNREAD ROWS", cell: (log) => count(log.pendingRows), numeric: true },
        { title: "FREES", cell: (log) => formatBytes(log.freedBytes), numeric: true },
        { title: "THEN HELD BY", cell: (log) => log.nextHolder },
      ],
      logs,
    ),
  ];
}

function release(name: string, options: ReleaseOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const preview = await previewRelease(db, name);
    const holdsLogs = preview.logs.length > 0;
    if (holdsLogs && options.dryRun)
      return printResult(options, { ...preview, released: false }, describeEffect(preview));
    if (holdsLogs) await requireConsent(options, describeEffect(preview), `Release ${preview.name}?`);
    const released = holdsLogs && (await releaseView(db, preview.name));
    printResult(options, { ...preview, released }, [
      released
        ? `Released ${preview.name}. Its next refresh is complete. The space returns with the next purge.`
        : `${preview.name} holds no log.`,
    ]);
  });
}

export function addRelease(program: Command): void {
  program
    .command("release")
    .description("give up a view's hold on its logs; its next refresh is complete")
    .argument("<name>", "the view")
    .option("--dry-run", "show the consequence, and change nothing")
    .addOption(yesOption())
    .action((name: string, _, command: Command) => release(name, command.optsWithGlobals()));
}
