// Gives each test a PGlite of its own in place of a database, and skips those that need more than one session.
import { readFileSync } from "node:fs";
import { beforeEach, inject, onTestFinished, type TestContext, vi } from "vitest";
import type { DatabaseOptions, TestDatabase } from "../database";
import { startPGlite } from "./server";

let running: TestContext;
beforeEach((context) => {
  running = context;
});

const skip = (): never => running.skip("PGlite has one session");

vi.mock("../programs", () => ({ psql: skip, postgresProgram: skip }));
// The one session cannot look for waiting DDL while it works.
vi.mock("../../database/give-way", async (original) => ({
  ...(await original<object>()),
  yielding: (_db: unknown, _tx: unknown, work: () => Promise<unknown>) => work(),
}));
vi.mock("../database", async (original) => {
  const real = await original<typeof import("../database")>();
  const testDatabase = async ({ installed = true, fixture }: DatabaseOptions = {}): Promise<TestDatabase> => {
    const dump = installed ? new Blob([readFileSync(inject("pgliteDump"))]) : undefined;
    const { url, stop } = await startPGlite(inject("pglite"), dump);
    onTestFinished(stop);
    const database = real.openDatabase(url, "postgres");
    await fixture?.build(database.db).catch((error: Error) => {
      running.skip(/^extension .* is not available/.test(error.message), "PGlite lacks the extension");
      throw error;
    });
    return { ...database, session: skip, urlFor: skip, createRole: skip };
  };
  return { ...real, testDatabase };
});
