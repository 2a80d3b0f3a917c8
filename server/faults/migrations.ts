import type { TestDatabase } from "../testing/database";
import { createView } from "../views/create";
import { dropView } from "../views/drop";
import { type Actor, LOCK_TIMEOUT } from "./actor";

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
];
const UNLOGGED = [
  "TRUNCATE entries",
  "TRUNCATE odd_events",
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

/** Creates and drops a view that widens two shared logs. */
export function designer({ db, session }: TestDatabase): Actor {
  const run = session();
  const query =
    "SELECT a.note, sum(e.writer) FROM w_entries e JOIN w_accounts a ON a.id = e.account GROUP BY 1";
  return {
    name: "designer",
    pauseMs: 3000,
    excuses: [LOCK_TIMEOUT],
    async step() {
      const exists =
        (await run("SELECT FROM tidemark.mviews WHERE created_name = 'public.notes'")).length > 0;
      await (exists ? dropView(db, "notes") : createView(db, { name: "notes", query }));
      return "set-ups";
    },
  };
}
