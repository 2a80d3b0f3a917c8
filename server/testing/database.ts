import { randomBytes } from "node:crypto";
import postgres from "postgres";
import { inject, onTestFinished } from "vitest";
import { connect, type Database, disconnect } from "../database/connect";

/** One connection, so BEGIN and SET last from call to call. Returns the last statement's rows. */
export type Session = (text: string) => Promise<Record<string, unknown>[]>;

export interface TestDatabase {
  /** As `dba`, a non-superuser who owns the database. */
  db: Database;
  name: string;
  url: string;
  run: Session;
  /** The first column of the first row. */
  value(text: string): Promise<unknown>;
  /** Another connection, as `dba` unless a role is named; "postgres" is the superuser. */
  session(role?: string): Session;
  urlFor(role: string): string;
  /** A new role that can log in and has no other rights. */
  createRole(): Promise<string>;
}

const uniqueName = (prefix: string): string => `${prefix}_${randomBytes(6).toString("hex")}`;

function openSession(url: string): Session & { end(): Promise<void> } {
  const client = postgres(url, {
    max: 1,
    onnotice: false,
    types: { int8: { to: 20, from: [20], serialize: String, parse: Number } },
  });
  const session = async (text: string): Promise<Record<string, unknown>[]> => {
    const result = await client.unsafe(text);
    return [...("command" in result ? result : ((result as postgres.Row[][]).at(-1) ?? []))];
  };
  return Object.assign(session, { end: () => client.end({ timeout: 0 }) });
}

/** Connections to a database that exists, closed when the test ends. `server` is a superuser's URL. */
export function openDatabase(server: string, name: string): TestDatabase {
  const urlFor = (role: string): string =>
    Object.assign(new URL(server), { username: role, pathname: name }).href;
  const db = connect(urlFor("dba"));
  const sessions: ReturnType<typeof openSession>[] = [];
  const session = (role = "dba"): Session => {
    const opened = openSession(urlFor(role));
    sessions.push(opened);
    return opened;
  };
  onTestFinished(async () => {
    await Promise.all(sessions.map((opened) => opened.end()));
    await disconnect(db);
  });
  const run = session();
  return {
    db,
    name,
    url: urlFor("dba"),
    run,
    value: async (text) => Object.values((await run(text))[0] ?? {})[0],
    session,
    urlFor,
    async createRole(): Promise<string> {
      const role = uniqueName("role");
      await runOnce(server, `CREATE ROLE ${role} LOGIN PASSWORD '${new URL(server).password}'`);
      return role;
    },
  };
}

/** Runs a statement on a connection of its own. */
export function runOnce(url: string, text: string): ReturnType<Session> {
  const session = openSession(url);
  return session(text).finally(session.end);
}

/** A database of the running test's own. On the shared server, it is dropped when the test ends. */
export async function testDatabase({
  installed = true,
  server = inject("superuserUrl"),
} = {}): Promise<TestDatabase> {
  const name = uniqueName("test");
  await runOnce(
    server,
    `CREATE DATABASE ${name} OWNER dba TEMPLATE ${installed ? "installed" : "template0"}`,
  );
  if (server === inject("superuserUrl")) {
    onTestFinished(async () => void (await runOnce(server, `DROP DATABASE ${name} WITH (FORCE)`)));
  }
  return openDatabase(server, name);
}
