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

const urlOf = (server: string, role: string, database: string): string =>
  Object.assign(new URL(server), { username: role, pathname: database }).href;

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
  const urlFor = (role: string): string => urlOf(server, role, name);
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

/** What a database holds before its test starts. */
export interface Fixture {
  /** Fixtures with the same key are alike. */
  key: string;
  build(db: Database): Promise<unknown>;
}

export interface DatabaseOptions {
  installed?: boolean;
  /** A superuser's URL. */
  server?: string;
  fixture?: Fixture;
}

/** Views age, so a copy of a fixture must be no older than a slow machine would make the original. */
const TEMPLATE_LIFE_MS = 10_000;
const templates = new Map<string, { name: string; expiresAt: number }>();
const fixturesBuilt = new Set<string>();

async function createDatabase(server: string, template: string): Promise<string> {
  const name = uniqueName("test");
  await runOnce(server, `CREATE DATABASE ${name} OWNER dba TEMPLATE ${template}`);
  return name;
}

async function dropDatabase(server: string, name: string): Promise<void> {
  await runOnce(server, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
}

/** A copy keeps the OIDs and shares the transaction ids, so its logs and positions are as valid as the template's. */
async function templateOf(server: string, { key, build }: Fixture): Promise<string> {
  const known = templates.get(key);
  if (known && performance.now() < known.expiresAt) return known.name;
  const name = await createDatabase(server, "installed");
  const db = connect(urlOf(server, "dba", name));
  await build(db).finally(() => disconnect(db));
  templates.set(key, { name, expiresAt: performance.now() + TEMPLATE_LIFE_MS });
  if (known) await dropDatabase(server, known.name);
  return name;
}

/** A database of the running test's own. On the shared server, it is dropped when the test ends. */
export async function testDatabase({
  installed = true,
  server = inject("superuserUrl"),
  fixture,
}: DatabaseOptions = {}): Promise<TestDatabase> {
  const isShared = server === inject("superuserUrl");
  // Many fixtures serve one test only, so a template is made for the second.
  const copied = isShared && fixture && fixturesBuilt.has(fixture.key) && (await templateOf(server, fixture));
  const name = await createDatabase(server, copied || (installed ? "installed" : "template0"));
  if (isShared) onTestFinished(() => dropDatabase(server, name));
  const database = openDatabase(server, name);
  if (fixture && !copied) {
    await fixture.build(database.db);
    fixturesBuilt.add(fixture.key);
  }
  return database;
}
