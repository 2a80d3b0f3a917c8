import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { TidemarkError } from "../errors";

/** A private server's files, and how to run its programs on them. */
export interface ClusterFolder {
  data: string;
  passwordFile: string;
  logFile: string;
  asServer: { uid?: number; gid?: number; cwd: string; env: NodeJS.ProcessEnv };
}

const LOG = "postgres.log";
const PASSWORD = "password";

/** PostgreSQL refuses to run as root. */
function serverAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

function unusable(folder: string, cause: string, hint: string): TidemarkError {
  return new TidemarkError("unusable_folder", `PostgreSQL cannot keep its data in ${folder}: ${cause}`, hint);
}

/** The folder may be handed to another account, so one that holds anything else is left alone. */
function claim(folder: string): void {
  const account = serverAccount();
  const created = mkdirSync(folder, { recursive: true });
  const entries = readdirSync(folder);
  if (entries.length > 0 && !entries.includes(LOG)) throw new Error("it holds other files.");
  if (account) {
    if (spawnSync("test", ["-x", path.dirname(folder)], account).status !== 0) {
      if (created) rmSync(created, { recursive: true });
      throw unusable(
        folder,
        "under root it runs as nobody, who may not enter the folders above.",
        "Choose a folder that other users can reach, such as one under /var/lib, or run as an ordinary user.",
      );
    }
    chownSync(folder, account.uid, account.gid);
  }
  appendFileSync(path.join(folder, LOG), "");
}

/** Builds the data under another name, so that an interrupted initdb is never taken for a finished one. */
function initialise({ data, passwordFile, asServer }: ClusterFolder, binaries: string): void {
  const draft = `${data}-${randomBytes(4).toString("hex")}`;
  const draftPassword = `${draft}.${PASSWORD}`;
  const options = ["-U", "postgres", "-E", "UTF8", "--no-locale", "-A", "scram-sha-256", "--no-sync"];
  try {
    writeFileSync(draftPassword, randomBytes(16).toString("hex"), { mode: 0o600 });
    chownSync(draftPassword, asServer.uid ?? -1, asServer.gid ?? -1);
    execFileSync(path.join(binaries, "initdb"), ["-D", draft, "--pwfile", draftPassword, ...options], {
      ...asServer,
      stdio: "pipe",
    });
    renameSync(draftPassword, path.join(draft, PASSWORD));
    renameSync(draft, data);
  } catch (error) {
    // If it exists now, another process got there first.
    if (!existsSync(passwordFile)) throw error;
  } finally {
    for (const leftover of [draft, draftPassword]) rmSync(leftover, { recursive: true, force: true });
  }
}

export function prepareFolder(folder: string, binaries: string): ClusterFolder {
  const data = path.join(folder, "data");
  const prepared = {
    data,
    passwordFile: path.join(data, PASSWORD),
    logFile: path.join(folder, LOG),
    // LC_ALL keeps the server's messages in English, and macOS will not start it without a locale.
    asServer: {
      ...serverAccount(),
      cwd: folder,
      env: { PATH: process.env.PATH, NODE_ENV: "production", LC_ALL: "C" } as const,
    },
  };
  try {
    claim(folder);
    if (!existsSync(data)) initialise(prepared, binaries);
  } catch (error) {
    if (error instanceof TidemarkError) throw error;
    throw unusable(folder, (error as Error).message, "Choose a new or empty folder that you may write to.");
  }
  return prepared;
}
