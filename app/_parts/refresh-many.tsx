import type { ReactNode } from "react";
import { counted, formatMs } from "@/server/catalog/reads/format";
import type { RefreshOutcome } from "@/server/views/refresh";
import { refreshDependentsAction, refreshNestedAction } from "../_actions/views";
import { ActionButton } from "./action-button";

function said(outcomes: RefreshOutcome[]): string {
  const took = outcomes.reduce((sum, { durationMs }) => sum + durationMs, 0);
  const complete = outcomes.filter(({ method }) => method === "complete").length;
  return `Refreshed ${counted(outcomes.length, "view")} to one snapshot, in ${formatMs(took)}${complete ? `; ${complete} completely` : ""}.`;
}

export function RefreshNestedButton({ view }: { view: string }): ReactNode {
  return (
    <ActionButton
      title="Refresh the views that it reads first"
      action={refreshNestedAction}
      input={{ view }}
      said={said}
    >
      Refresh with upstream
    </ActionButton>
  );
}

export function RefreshDependentsButton({ table }: { table: string }): ReactNode {
  return (
    <ActionButton
      title={`Refresh every view that depends on ${table}`}
      action={refreshDependentsAction}
      input={{ table }}
      said={said}
    >
      Refresh its views
    </ActionButton>
  );
}
