import { readConfig } from "@/server/config";
import { connect, type Database } from "@/server/database/connect";

const pools: { reads?: Database; actions?: Database } = {};

/** Polling has connections of its own, so pages stay live while actions wait on locks. */
export function pool(use: keyof typeof pools): Database {
  pools[use] ??= connect(readConfig().databaseUrl);
  return pools[use];
}
