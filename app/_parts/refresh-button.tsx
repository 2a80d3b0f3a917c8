import type { ComponentProps, ReactNode } from "react";
import { toast } from "sonner";
import { toastProblem, useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { counted, formatMs } from "@/server/catalog/reads/format";
import type { RefreshOutcome } from "@/server/views/refresh";
import { refreshAction } from "../_actions/views";

interface RefreshButtonProps extends ComponentProps<typeof Button> {
  view: string;
  /** Overrides the view's own method. */
  method?: "complete";
  onRefreshed?(): void;
}

function announce({ name, method, reason, durationMs, rowsAdded, rowsRemoved }: RefreshOutcome): void {
  const rows = `${counted(rowsAdded, "row")} added, ${counted(rowsRemoved, "row")} removed.`;
  toast.success(`Refreshed ${name}: ${method}, in ${formatMs(durationMs)}.`, {
    description: reason ? `${rows} Why complete: ${reason}` : rows,
  });
}

export function RefreshButton({
  view,
  method,
  onRefreshed,
  children = "Refresh",
  ...rest
}: RefreshButtonProps): ReactNode {
  const refresh = useAction(refreshAction, {
    onDone(outcome) {
      announce(outcome);
      onRefreshed?.();
    },
    onProblem: (problem) =>
      toastProblem({ ...problem, message: `${view} was not refreshed. ${problem.message}` }),
  });
  return (
    <Button
      needs="operator"
      aria-label={method ? `Completely refresh ${view}` : `Refresh ${view}`}
      busy={refresh.isPending}
      onClick={() => refresh.run({ view, method })}
      {...rest}
    >
      {children}
    </Button>
  );
}
