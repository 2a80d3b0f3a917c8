import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { sql } from "drizzle-orm";
import type { TestProject } from "vitest/node";
import { installCatalog } from "../catalog/install";
import { connect, disconnect } from "../database/connect";
import { startCluster } from "../local-postgres/cluster";
import { NO_DEFAULT_DATABASE } from "./closed-port";

declare module "vitest" {
  interface ProvidedContext {
    superuserUrl: string;
    postgresBinaries: string;
  }
}

/** One throwaway server for the run, with a template database in which a non-superuser installed Tidemark. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  delete process.env.DATABASE_URL;
  Object.assign(process.env, NO_DEFAULT_DATABASE);
  const folder = mkdtempSync(path.join(tmpdir(), "tidemark-test-"));
  const cluster = await startCluster(folder, {
    fsync: "off",
    max_connections: "200",
    max_prepared_transactions: "10",
  });
  const teardown = async (): Promise<void> => {
    await cluster.stop();
    rmSync(folder, { recursive: true });
  };
  const admin = connect(cluster.url());
  const owner = connect(cluster.url("dba", "installed"));
  try {
    await admin.execute(sql.raw(`CREATE ROLE dba LOGIN PASSWORD '${cluster.password}'`));
    await admin.execute(sql`CREATE DATABASE installed OWNER dba`);
    await installCatalog(owner);
  } catch (error) {
    await teardown();
    throw error;
  } finally {
    await Promise.all([disconnect(owner), disconnect(admin)]);
  }
  project.provide("superuserUrl", cluster.url());
  project.provide("postgresBinaries", cluster.binaries);
  return teardown;
}
