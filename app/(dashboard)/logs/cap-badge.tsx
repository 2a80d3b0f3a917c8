import type { ReactNode } from "react";
import { Badge } from "@/components/ui/tone";
import type { LogRow } from "@/server/catalog/reads/logs";

export function CapBadge({ alert }: { alert: LogRow["capAlert"] }): ReactNode {
  if (alert === null) return null;
  return alert === "over" ? <Badge tone="bad">Over a cap</Badge> : <Badge tone="warn">Near a cap</Badge>;
}
