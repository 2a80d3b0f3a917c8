// Plain JavaScript, because `npm start` and `npm test` use it before anything is built.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import path from "node:path";

const OLDEST_VERSION = 15;

/** Debian, the PostgreSQL project's RPMs and Homebrew keep the server off PATH, a folder for each version. */
const VERSIONED_FOLDERS = [
  { parent: "/usr/lib/postgresql", name: /^\d+$/ },
  { parent: "/usr", name: /^pgsql-\d+$/ },
  { parent: "/opt/homebrew/opt", name: /^postgresql@\d+$/ },
  { parent: "/usr/local/opt", name: /^postgresql@\d+$/ },
];

/**
 * @param {string} program
 * @param {string} option
 * @returns {string} empty if the program is missing
 */
function outputOf(program, option) {
  return spawnSync(program, [option], { encoding: "utf8" }).stdout?.trim() ?? "";
}

/** @returns {Generator<string>} */
function* candidateFolders() {
  yield* (process.env.PATH ?? "").split(path.delimiter);
  yield outputOf("pg_config", "--bindir");
  for (const { parent, name } of VERSIONED_FOLDERS.filter(({ parent }) => existsSync(parent))) {
    const newestFirst = readdirSync(parent)
      .filter((entry) => name.test(entry))
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
    yield* newestFirst.map((entry) => path.join(parent, entry, "bin"));
  }
}

/**
 * The folder that holds initdb, postgres and their clients, if a recent enough server is installed.
 * @returns {string | undefined}
 */
export function findPostgresBinaries() {
  for (const folder of candidateFolders()) {
    if (!folder || !existsSync(path.join(folder, "initdb"))) continue;
    const version = /\d+/.exec(outputOf(path.join(folder, "postgres"), "--version"));
    // A folder on PATH may link to the server alone, without its clients.
    if (Number(version) >= OLDEST_VERSION) return path.dirname(realpathSync(path.join(folder, "initdb")));
  }
  return undefined;
}
