import type { ReactNode } from "react";
import {
  approveRebuildAction,
  cancelRefreshAction,
  pauseSchedulerAction,
  scheduleAction,
} from "@/app/_actions/scheduler";
import { ActionButton } from "../action-button";

export function PauseButton({ view, paused }: { view: string; paused: boolean }): ReactNode {
  const verb = paused ? "Resume" : "Pause";
  return (
    <ActionButton
      aria-label={`${verb} ${view}`}
      action={scheduleAction}
      input={{ view, paused: !paused }}
      said={(_, sent) =>
        sent.paused ? `Paused ${view}. Its logs grow until you resume it.` : `Resumed ${view}.`
      }
    >
      {verb}
    </ActionButton>
  );
}

export function PauseSchedulerButton({ paused }: { paused: boolean }): ReactNode {
  return (
    <ActionButton
      variant={paused ? "primary" : undefined}
      action={pauseSchedulerAction}
      input={{ paused: !paused }}
      said={(_, sent) =>
        sent.paused ? "Paused the scheduler. Refreshes under way will finish." : "Resumed the scheduler."
      }
    >
      {paused ? "Resume" : "Pause"} the scheduler
    </ActionButton>
  );
}

export function CancelRefreshButton({ view }: { view: string }): ReactNode {
  return (
    <ActionButton
      aria-label={`Cancel the refresh of ${view}`}
      action={cancelRefreshAction}
      input={{ view }}
      said={({ cancelled }) =>
        cancelled ? `Cancelled the refresh of ${view}.` : `No refresh of ${view} was left to cancel.`
      }
    >
      Cancel
    </ActionButton>
  );
}

export function ApproveButton({ view }: { view: string }): ReactNode {
  return (
    <ActionButton
      variant="primary"
      aria-label={`Approve the complete refresh of ${view}`}
      action={approveRebuildAction}
      input={{ view }}
      said={() => `Approved the complete refresh of ${view}. Large ones run one at a time.`}
    >
      Approve
    </ActionButton>
  );
}
