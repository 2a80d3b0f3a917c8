import type { Session } from "../testing/database";
import { differenceQuery } from "../testing/views";
import { type Actor, SERIALIZATION_FAILURE } from "./actor";
import { VIEWS } from "./schema";

export function requireNone(what: string, rows: unknown[]): void {
  if (rows.length > 0) throw new Error(`${what}: ${JSON.stringify(rows)}`);
}

const difference = (view: string): string => differenceQuery(view, `TABLE expected_${view}`);

/** The lock comes before the snapshot, which would otherwise see a table that DDL rewrote as empty. */
const atOneSnapshot = (view: string, level: string): string =>
  `SET TRANSACTION ISOLATION LEVEL ${level}; LOCK expected_${view} IN ACCESS SHARE MODE`;

/** Refreshes and compares at one snapshot. Returns the method that was used. */
export async function checkRefresh(run: Session, view: string): Promise<string> {
  const [{ method, rows } = {}] = await run(`${atOneSnapshot(view, "REPEATABLE READ")};
    SELECT set_config('faults.method', method, true) FROM tidemark.refresh('${view}');
    SELECT current_setting('faults.method') AS method, (SELECT coalesce(json_agg(d), '[]') FROM (${difference(view)}) d) AS rows`);
  requireNone(`wrong read of ${view} after a ${method} refresh`, rows as unknown[]);
  return `${method} refreshes`;
}

/** Also shows any fault that a refresh by the server left behind, unless its own is complete. */
export function refresher(run: Session): Actor {
  return {
    name: "refresher",
    pauseMs: 40,
    excuses: [SERIALIZATION_FAILURE],
    step: (dice) => checkRefresh(run, dice.pick(VIEWS).name),
  };
}

const ownWrite = (view: string): string =>
  view === "live_kinds"
    ? "INSERT INTO events VALUES (0, 1, 0)"
    : "UPDATE w_accounts SET region = (region + 1) % 5 WHERE writer = 0";

export function realTimeReader(run: Session): Actor {
  const views = VIEWS.filter(({ realTime }) => realTime).map(({ name }) => name);
  return {
    name: "real-time reader",
    pauseMs: 60,
    async step(dice) {
      const view = dice.pick(views);
      const level = dice.pick(["READ COMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"]);
      const pause = `SELECT pg_sleep(${dice.pick([0, 0, 0.1])})`;
      // At SERIALIZABLE a write of its own could rightly conflict with the writer's at that level.
      const write = level !== "SERIALIZABLE" && dice.chance(25) ? ownWrite(view) : "";
      const rows = await run(`${atOneSnapshot(view, level)}; ${pause}; ${write}; ${difference(view)}`).catch(
        (error) => {
          // After a crash PostgreSQL takes a prepared SERIALIZABLE writer to have had conflicts, and aborts any reader.
          if (level === "SERIALIZABLE" && error.code === SERIALIZATION_FAILURE) return [];
          throw error;
        },
      );
      requireNone(`wrong read of ${view} at ${level}`, rows);
      return "real-time reads";
    },
  };
}

/** Entries are written in pairs that cancel, so a view of any one snapshot adds up to nothing. */
export function plainReader(run: Session): Actor {
  return {
    name: "reader",
    pauseMs: 100,
    async step() {
      requireNone(
        "wrong read of balances",
        await run("SELECT sum(total) FROM balances HAVING sum(total) <> 0"),
      );
      return "reads";
    },
  };
}
