import { execFile } from "node:child_process";
import { chownSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { newFolder, startIn, type TestCluster } from "./cluster";
import { openDatabase, runOnce, type TestDatabase } from "./database";

export interface Standby extends TestDatabase {
  /** Resolves once the standby has replayed all that the primary has written so far. */
  catchUp(): Promise<void>;
  promote(): Promise<void>;
}

/** Runs one of PostgreSQL's programs as the account that owns a cluster's files, in a folder for another. */
export async function runAsServer(
  owner: TestCluster,
  folder: string,
  program: string,
  args: string[],
): Promise<void> {
  const { uid, gid } = statSync(owner.folder);
  chownSync(folder, uid, gid);
  await promisify(execFile)(path.join(owner.binaries, program), args, {
    uid,
    gid,
    cwd: folder,
    env: { NODE_ENV: "test", LC_ALL: "C", PGPASSWORD: owner.password },
  });
}

/** Returns a folder for startIn(). */
export async function baseBackup(primary: TestCluster, ...options: string[]): Promise<string> {
  const folder = newFolder();
  writeFileSync(path.join(folder, "postgres.log"), "");
  const args = ["-d", primary.url(), "-D", "data", "--checkpoint=fast", "--no-sync", "--no-manifest"];
  await runAsServer(primary, folder, "pg_basebackup", [...args, ...options]);
  return folder;
}

/** A database of `primary` as a streaming hot standby shows it, until the test ends. */
export async function standbyOf(
  primary: TestCluster,
  { name }: TestDatabase,
  settings: Record<string, string> = {},
): Promise<Standby> {
  const folder = await baseBackup(primary, "--write-recovery-conf");
  const cluster = await startIn(folder, { ...primary.settings, ...settings });
  onTestFinished(cluster.remove);
  const standby = openDatabase(cluster.url(), name);
  return {
    ...standby,
    async catchUp(): Promise<void> {
      // Only a commit that wrote to the WAL flushes what open transactions left there.
      await runOnce(primary.url(), "SELECT pg_logical_emit_message(true, 'flush', '')");
      const [{ lsn } = {}] = await runOnce(primary.url(), "SELECT pg_current_wal_flush_lsn() AS lsn");
      await expect
        .poll(() => runOnce(cluster.url(), `SELECT WHERE pg_last_wal_replay_lsn() >= '${lsn}'`), {
          timeout: 30_000,
        })
        .toHaveLength(1);
    },
    async promote(): Promise<void> {
      await runOnce(cluster.url(), "SELECT pg_promote()");
    },
  };
}
