import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";

/** Debian and Ubuntu keep the server's programs off PATH, one folder for each major version. */
const DEBIAN_VERSIONS = "/usr/lib/postgresql";

function* candidateFolders(): Generator<string> {
  const onPath = (process.env.PATH ?? "").split(path.delimiter);
  yield* onPath;
  if (onPath.some((folder) => existsSync(path.join(folder, "pg_config")))) {
    yield execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim();
  }
  if (existsSync(DEBIAN_VERSIONS)) {
    const newestFirst = readdirSync(DEBIAN_VERSIONS).sort((a, b) => Number(b) - Number(a));
    yield* newestFirst.map((version) => path.join(DEBIAN_VERSIONS, version, "bin"));
  }
}

/** The folder that holds initdb, postgres and their clients, if a server is installed. */
export function findPostgresBinaries(): string | undefined {
  for (const folder of candidateFolders()) {
    if (existsSync(path.join(folder, "initdb")) && existsSync(path.join(folder, "postgres"))) return folder;
  }
  return undefined;
}
