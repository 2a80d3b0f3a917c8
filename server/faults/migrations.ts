import type { TestDatabase } from "../testing/database";
import { createView } from "../views/create";
import { dropView } from "../views/drop";
import { replaceView } from "../views/replace/replace";
import { type Actor, LOCK_TIMEOUT } from "./actor";
import { VIEWS } from "./schema";

const swap = (table: string, a: string, b: string): string =>
  [`${a} TO swapped`, `${b} TO ${a}`, `swapped TO ${b}`]
    .map((how) => `ALTER TABLE ${table} RENAME ${how}`)
    .join("; ");

/** Each is valid whatever came before, and writes only rows of writer 0. */
const HARMLESS = [
  "ALTER TABLE entries DROP IF EXISTS spare, ADD spare int DEFAULT 1",
  "ALTER TABLE accounts DROP IF EXISTS spare, ADD spare float8 DEFAULT random()",
  "ALTER TABLE payments ADD IF NOT EXISTS spare int; ALTER TABLE payments ALTER spare TYPE bigint USING 1",
  swap("entries", "account", "amount"),
  swap("accounts", "id", "note"),
  "VACUUM FULL entries",
  "VACUUM FULL payments",
  "CREATE TABLE IF NOT EXISTS late_events PARTITION OF events FOR VALUES IN (4); INSERT INTO events VALUES (0, 4, 9)",
];
const UNLOGGED = [
  "TRUNCATE entries",
  "TRUNCATE odd_events",
  "DROP TABLE IF EXISTS late_events",
  `ALTER TABLE payments DISABLE TRIGGER USER; INSERT INTO payments VALUES (0, 11, 5); ALTER TABLE payments ENABLE TRIGGER USER`,
  `ALTER TABLE events DETACH PARTITION even_events; INSERT INTO even_events VALUES (0, 2, 50);
   ALTER TABLE events ATTACH PARTITION even_events FOR VALUES IN (0, 2)`,
];

/** The application's own DDL, under a lock timeout as careful migrations are. */
export function migrator(database: TestDatabase): Actor {
  const run = database.session();
  return {
    name: "migrator",
    pauseMs: 500,
    excuses: [LOCK_TIMEOUT],
    async step(dice) {
      await run("SET lock_timeout = '250ms'");
      await run(dice.pick(dice.chance(30) ? UNLOGGED : HARMLESS));
      return "migrations";
    },
  };
}

/** Stops capture for a moment, of any table but the one whose rows are counted against the ledger. */
export function stopper({ session }: TestDatabase): Actor {
  const run = session();
  return {
    name: "stopper",
    pauseMs: 6000,
    async step(dice) {
      await run(
        `SELECT tidemark.stop_capture('${dice.pick(["payments", "entries", "accounts", "events"])}')`,
      );
      await run(`SELECT pg_sleep(${dice.between(0, 200) / 1000}); SELECT tidemark.resume_capture()`);
      return "stops";
    },
  };
}

/** Creates and drops a view that widens two shared logs, and replaces those that others are reading. */
export function designer({ db, session }: TestDatabase): Actor {
  const run = session();
  const query =
    "SELECT a.note, sum(e.writer) FROM w_entries e JOIN w_accounts a ON a.id = e.account GROUP BY 1";
  return {
    name: "designer",
    pauseMs: 3000,
    excuses: [LOCK_TIMEOUT, "gave_way"],
    async step(dice) {
      if (dice.chance(50)) {
        await replaceView(db, dice.pick(VIEWS.slice(1)));
        return "replacements";
      }
      const exists =
        (await run("SELECT FROM tidemark.mviews WHERE created_name = 'public.notes'")).length > 0;
      await (exists ? dropView(db, "notes") : createView(db, { name: "notes", query }));
      return "set-ups";
    },
  };
}
