import { formatBytes } from "../../catalog/reads/format";
import type { LogStatus, ViewStatus } from "../../catalog/reads/status";
import { count, counted, duration, table } from "./format";

const seconds = (value: number | null): string | null => (value === null ? null : duration(value * 1000));

function retention({ retentionPeriod, retentionInherited }: ViewStatus): string {
  const period = retentionPeriod === -1 ? "never purged" : counted(retentionPeriod, "day");
  return retentionInherited ? `${period} (default)` : period;
}

function method({ kind, refreshMethod, realTime }: ViewStatus): string {
  if (kind !== "maintained") return kind;
  return realTime ? `${refreshMethod}, real-time` : refreshMethod;
}

function lag({ lagSeconds, inheritedLagSeconds }: ViewStatus): string | null {
  return inheritedLagSeconds
    ? `${seconds(lagSeconds)} (${seconds(inheritedLagSeconds)} inherited)`
    : seconds(lagSeconds);
}

function schedule({ cron, timeZone, targetLagSeconds, paused }: ViewStatus): string {
  const when = cron ? `${cron} ${timeZone}` : (seconds(targetLagSeconds) ?? "on demand");
  return paused ? `${when} (paused)` : when;
}

export function viewsTable(views: ViewStatus[]): string[] {
  return table(
    [
      { title: "VIEW", cell: (view) => view.name },
      { title: "METHOD", cell: method },
      { title: "STATE", cell: (view) => view.state },
      { title: "LAG", cell: lag, numeric: true },
      { title: "TARGET", cell: schedule, numeric: true },
      {
        title: "PENDING",
        cell: (view) => (view.pendingRows === null ? null : count(view.pendingRows)),
        numeric: true,
      },
      { title: "RETENTION", cell: retention },
    ],
    views,
  );
}

export function logsTable(logs: LogStatus[]): string[] {
  return table(
    [
      { title: "LOG OF", cell: (log) => log.tableName },
      { title: "ROWS", cell: (log) => count(log.rowCount), numeric: true },
      { title: "SIZE", cell: (log) => formatBytes(log.bytes), numeric: true },
      { title: "WATERMARK", cell: (log) => log.purgeScn?.toString() ?? null, numeric: true },
      { title: "HELD BY", cell: (log) => log.heldBy },
      { title: "LAST PURGE", cell: (log) => log.lastPurgeDate },
    ],
    logs,
  );
}
