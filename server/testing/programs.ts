import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { inject, onTestFinished } from "vitest";
import { type Cluster, startCluster } from "../local-postgres/cluster";

/** Runs one of PostgreSQL's own programs, and returns what it printed. */
export async function postgresProgram(name: string, args: string[], input = ""): Promise<string> {
  const running = promisify(execFile)(path.join(inject("postgresBinaries"), name), args, {
    maxBuffer: 2 ** 26,
  });
  running.child.stdin?.end(input);
  return (await running).stdout.trim();
}

export function psql(url: string, script: string): Promise<string> {
  return postgresProgram("psql", ["-XAtq", "-v", "ON_ERROR_STOP=1", url], script);
}

/** Another server, with the role `dba` and that role's empty database `shop`, gone when the test ends. */
export async function secondCluster(settings: Record<string, string> = {}): Promise<Cluster> {
  const folder = mkdtempSync(path.join(tmpdir(), "tidemark-test-"));
  const cluster = await startCluster(folder, { fsync: "off", ...settings });
  onTestFinished(async () => {
    await cluster.stop();
    rmSync(folder, { recursive: true });
  });
  await psql(
    cluster.url(),
    `CREATE ROLE dba LOGIN PASSWORD '${cluster.password}'; CREATE DATABASE shop OWNER dba`,
  );
  return cluster;
}
