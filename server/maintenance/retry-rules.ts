/** Why trying again may help. */
export type RetryCause = "contention" | "connection" | "catalog";

/** By error code, or by a SQLSTATE's two-character class. No other error is retried. */
const RETRY_RULES = new Map<string, RetryCause>([
  ["40001", "contention"], // serialization_failure
  ["40P01", "contention"], // deadlock_detected
  ["53300", "contention"], // too_many_connections
  ["55006", "contention"], // object_in_use
  ["55P03", "contention"], // lock_not_available
  ["57014", "contention"], // query_canceled, which includes statement_timeout
  ["task_busy", "contention"],
  ["08", "connection"], // connection_exception
  ["25P03", "connection"], // idle_in_transaction_session_timeout
  ["57P01", "connection"], // admin_shutdown
  ["57P02", "connection"], // crash_shutdown
  ["57P03", "connection"], // cannot_connect_now
  ["database_unreachable", "connection"],
  ["catalog_missing", "catalog"],
  ["catalog_outdated", "catalog"],
  ["catalog_newer", "catalog"],
]);

export function retryCause(code: string): RetryCause | undefined {
  return RETRY_RULES.get(code) ?? RETRY_RULES.get(code.slice(0, 2));
}
