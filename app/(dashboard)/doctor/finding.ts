import type { Finding, RepairableCode } from "@/server/logs/doctor/diagnose";

export type Repairable = Finding & { code: RepairableCode };

export const isRepairable = (finding: Finding): finding is Repairable => finding.repair !== null;

/** A message holds ages and sizes that change between polls. Only the hint tells a log's transactions apart. */
export const findingKey = ({ code, logId, viewId, hint }: Finding): string =>
  [code, logId, viewId, hint].join();

/** The page that says more, if its subject has one. */
export function findingHref({ code, logId, viewId }: Finding): string | undefined {
  if (code === "stray_log") return undefined;
  return logId === null ? `/views/${viewId}` : `/logs/${logId}`;
}
