import { expect } from "vitest";
import { type Session, type TestDatabase, testDatabase } from "../../testing/database";
import { createView, type NewView } from "../../views/create";
import { refresherJob } from "../refresher/job";
import { startJob } from "./fixtures";
import { ManualClock } from "./manual-clock";
import { addLag, addSummedTable } from "./sample-views";

export interface Server extends ReturnType<typeof startJob> {
  /** Waits for the refreshes that it has started. */
  settled(): Promise<void>;
}

export interface Scene {
  t: TestDatabase;
  clock: ManualClock;
  /** Starts a server's scheduler, and waits for its first plan. The first call forgets the history so far. */
  start(): Promise<Server>;
  /** Lets seconds pass, each ending only when its refreshes have. */
  pass(seconds: number): Promise<void>;
  /** The views refreshed since the start, in order; a failure is marked with "!". */
  history(): Promise<string>;
  view(name: string): Promise<Record<string, unknown> | undefined>;
}

const TICK_MS = 1000;

/** A view with a target lag of 10 minutes for each entry, lagging by the entry's value. */
export async function scene(
  lags: Record<string, string | null> = {},
  database?: TestDatabase,
): Promise<Scene> {
  const t = database ?? (await testDatabase());
  const clock = new ManualClock();
  const servers: Server[] = [];
  const settled = (): Promise<unknown> => Promise.all(servers.map((server) => server.settled()));
  for (const [name, lag] of Object.entries(lags)) {
    await addSummedTable(t, name, "10 min");
    if (lag) await addLag(t, name, lag);
  }
  return {
    t,
    clock,
    async start() {
      if (servers.length === 0) {
        await t.run("DELETE FROM tidemark.refresh_stats");
        clock.time = Math.max(clock.time, Date.now());
      }
      const server = { settled: async () => {} } as Server;
      const job = startJob({ db: t.db, clock }, (context, problems) => {
        const refresher = refresherJob(context, problems, TICK_MS);
        server.settled = refresher.settled;
        return refresher;
      });
      await clock.asleep(servers.push(Object.assign(server, job)));
      return server;
    },
    async pass(seconds) {
      await settled();
      for (let second = 0; second < seconds; second++) await clock.advance(TICK_MS).then(settled);
    },
    history: async () =>
      (await t.value(`
        SELECT coalesce(string_agg(substr(tidemark.view_name(view_id), 8) || CASE WHEN success THEN '' ELSE '!' END,
                                   ' ' ORDER BY id), '')
        FROM tidemark.refresh_stats`)) as string,
    view: async (name) => (await t.run(`SELECT * FROM tidemark.views WHERE name = 'public.${name}'`))[0],
  };
}

/** Holds every refresh that must pass the gate until the returned session runs OPEN_GATE. */
export async function closeGate(t: TestDatabase): Promise<Session> {
  const gate = t.session();
  await gate("SELECT pg_advisory_lock(1)");
  return gate;
}

export const OPEN_GATE = "SELECT pg_advisory_unlock(1)";
export const AT_GATE = "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";

/** Makes a view's refreshes pass the gate once they have written to its storage. */
export async function addGate({ run }: TestDatabase, viewId: number): Promise<void> {
  await run(`
    CREATE OR REPLACE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
    AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END';
    CREATE TRIGGER gate AFTER INSERT OR UPDATE ON tidemark.v${viewId}_result FOR EACH ROW EXECUTE FUNCTION gate()`);
}

/** An overdue view over table `<name>_source`, whose refresh must pass the gate. */
export async function addGatedView(
  t: TestDatabase,
  name: string,
  more: Partial<NewView> = {},
): Promise<void> {
  await t.run(`CREATE TABLE ${name}_source (n integer)`);
  const { id } = await createView(t.db, { name, query: `SELECT n FROM ${name}_source`, ...more });
  await addGate(t, id);
  await addLag(t, `${name}_source`, "1 day");
}

export function reachGate(t: TestDatabase): Promise<void> {
  const waiting = `SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
                   WHERE datname = current_database() AND locktype = 'advisory' AND objid = 1 AND objsubid = 1 AND NOT granted`;
  return expect.poll(() => t.value(waiting), { timeout: 30_000 }).toBe(1);
}
