// Pages share these, so this file must stay fit for the browser.

export const ALERT_TITLES = {
  database_lost: "Database lost",
  verify_difference: "Verify found a difference",
  view_unusable: "View unusable",
  scheduler_silent: "Scheduler silent",
  log_near_cap: "Log near cap",
  refresh_failed: "Refresh failed",
  round_failed: "Round failed",
  lag_past_target: "Lag past target",
};

export type AlertKind = keyof typeof ALERT_TITLES;

/** Gravest first. */
export const ALERT_KINDS = Object.keys(ALERT_TITLES) as [AlertKind, ...AlertKind[]];
