import type { Command } from "commander";
import { sql } from "drizzle-orm";
import { queryRows } from "../../database/connect";
import { findLog } from "../../logs/find";
import { resumeCapture, stopCapture } from "../../logs/stop/stop";
import type { GlobalOptions } from "../options/global";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { counted } from "../output/format";
import { printResult } from "../output/print";
import { withCatalog } from "../with-database";

function stop(table: string | undefined, options: GlobalOptions & ConfirmOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const log = table === undefined ? undefined : await findLog(db, table);
    const readers = await queryRows(
      db,
      sql`SELECT DISTINCT view_id FROM tidemark.mlog_readers WHERE ${log ? sql`log_id = ${log.id}` : sql`true`}`,
    );
    const effect = [
      `Writes to ${log?.table ?? "all tables"} will not be logged until \`tidemark resume-capture\`.`,
      `${counted(readers.length, "view")} will then need a complete refresh. Real-time ones run their query meanwhile.`,
    ];
    await requireConsent(options, effect, "Stop capture?");
    const stopped = await stopCapture(db, table);
    const lines = stopped.map((name) => `Stopped capture of ${name}.`);
    printResult(options, { stopped }, lines.length > 0 ? lines : ["Nothing was being captured."]);
  });
}

function resume(table: string | undefined, options: GlobalOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const resumed = await resumeCapture(db, table);
    const lines = resumed.map(
      (name) => `Resumed capture of ${name}. The next refresh of its views is complete.`,
    );
    printResult(options, { resumed }, lines.length > 0 ? lines : ["Capture was not stopped."]);
  });
}

export function addCapture(program: Command): void {
  program
    .command("stop-capture")
    .description("stop logging writes at once, without locking the table")
    .argument("[table]", "the table (default: all)")
    .addOption(yesOption())
    .action((table: string | undefined, _, command: Command) => stop(table, command.optsWithGlobals()));
  program
    .command("resume-capture")
    .description("log writes again after stop-capture")
    .argument("[table]", "the table (default: all)")
    .action((table: string | undefined, _, command: Command) => resume(table, command.optsWithGlobals()));
}
