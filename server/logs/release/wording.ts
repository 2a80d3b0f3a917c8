import type { ReleasePreview } from "./release";

/** What starts the refresh that a release costs. The dialog shares this, so it must stay fit for the browser. */
export function whoRefreshes({ hasTargetLag, hasCron, isPaused }: ReleasePreview): string {
  if (!hasTargetLag && !hasCron) return "It has no schedule, so that refresh waits until you ask.";
  if (isPaused) return "It is paused, so that refresh waits until you resume it or ask.";
  return hasCron
    ? "It has a cron schedule, so a running server will start that refresh at its next run."
    : "It has a target lag, so a running server will start that refresh by itself.";
}
