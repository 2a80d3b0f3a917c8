import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { sql } from "drizzle-orm";
import { installCatalog } from "../catalog/install";
import { connect, disconnect } from "../database/connect";
import { type Cluster, startCluster } from "../local-postgres/cluster";

export interface TestCluster extends Cluster {
  /** Its data is in the subfolder `data`. */
  folder: string;
  settings: Record<string, string>;
  /** Stops it in immediate mode, so that the next start goes through crash recovery. */
  crash(): Promise<void>;
  /** Starts it again on the same port. */
  start(): Promise<void>;
  /** Stops it and deletes its files. */
  remove(): Promise<void>;
}

export const newFolder = (): string => mkdtempSync(path.join(tmpdir(), "tidemark-test-"));

/** Starts a server on the data that `folder` holds, or on new data. */
export async function startIn(folder: string, given: Record<string, string>): Promise<TestCluster> {
  const settings = { fsync: "off", ...given };
  let running = await startCluster(folder, settings);
  const { port } = new URL(running.url());
  return {
    ...running,
    folder,
    settings,
    stop: () => running.stop(),
    async crash(): Promise<void> {
      const postmaster = readFileSync(path.join(folder, "data", "postmaster.pid"), "utf8");
      process.kill(Number.parseInt(postmaster, 10), "SIGQUIT");
      await running.stop();
    },
    async start(): Promise<void> {
      running = await startCluster(folder, { ...settings, port });
    },
    async remove(): Promise<void> {
      await running.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

/** A new server with the role `dba`, and the template `installed` in which that non-superuser installed Tidemark. */
export async function startTestCluster(settings: Record<string, string> = {}): Promise<TestCluster> {
  const cluster = await startIn(newFolder(), settings);
  const admin = connect(cluster.url());
  const owner = connect(cluster.url("dba", "installed"));
  try {
    await admin.execute(sql.raw(`CREATE ROLE dba LOGIN PASSWORD '${cluster.password}'`));
    await admin.execute(sql`CREATE DATABASE installed OWNER dba`);
    await installCatalog(owner);
  } catch (error) {
    await cluster.remove();
    throw error;
  } finally {
    await Promise.all([disconnect(owner), disconnect(admin)]);
  }
  return cluster;
}
