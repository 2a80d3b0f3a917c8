import { dashboardWork } from "@/server/configuration/dashboard-work";
import { findDatabase } from "@/server/configuration/shared";
import { connect, type Database } from "@/server/database/connect";
import { Pulse } from "@/server/database/pulse";

type Name = string | null | undefined;

const pools = {
  reads: new Map<string, Database>(),
  actions: new Map<string, Database>(),
  metrics: new Map<string, Database>(),
};
const pulses = new Map<string, Pulse>();

/** Polling has connections of its own, so pages stay live while actions wait on locks. */
export function pool(database: Name, use: keyof typeof pools): Database {
  const { name, url } = findDatabase(database);
  const db = pools[use].getOrInsertComputed(name, () => connect(url));
  if (use === "actions") db.$client.options.connection.application_name = dashboardWork.sessionName;
  return db;
}

/** Connections to a host that froze may never answer, even once it is back. */
function abandonReads(name: string): void {
  void pools.reads.get(name)?.$client.end({ timeout: 0 });
  pools.reads.delete(name);
}

/** Reads from a database, failing soon if it hangs. */
export function reading<Result>(database: Name, read: (db: Database) => Promise<Result>): Promise<Result> {
  const { name, url } = findDatabase(database);
  const pulse = pulses.getOrInsertComputed(name, () => new Pulse(url, () => abandonReads(name)));
  return pulse.whileAnswering(() => read(pool(name, "reads")));
}
