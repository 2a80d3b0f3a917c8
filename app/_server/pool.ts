import { findDatabase } from "@/server/configuration/shared";
import { connect, type Database } from "@/server/database/connect";

const pools = {
  reads: new Map<string, Database>(),
  actions: new Map<string, Database>(),
  metrics: new Map<string, Database>(),
};

/** Polling has connections of its own, so pages stay live while actions wait on locks. */
export function pool(database: string | null | undefined, use: keyof typeof pools): Database {
  const { name, url } = findDatabase(database);
  const db = pools[use].get(name) ?? connect(url);
  pools[use].set(name, db);
  return db;
}
