import { existsSync } from "node:fs";
import path from "node:path";
import { findPostgresBinaries } from "../server/local-postgres/binaries.mjs";
import { fail, run, say } from "./run.mjs";

/** @typedef {"postgres" | "chromium" | "pgbouncer"} Need */

const MANAGERS = [
  {
    program: "apt-get",
    first: [["update"]],
    postgres: ["install", "-y", "postgresql"],
    chromium: ["install", "-y", "chromium"],
    pgbouncer: ["install", "-y", "pgbouncer"],
  },
  {
    program: "dnf",
    first: [],
    postgres: ["install", "-y", "postgresql-server", "postgresql-contrib"],
    chromium: ["install", "-y", "chromium"],
    pgbouncer: ["install", "-y", "pgbouncer"],
  },
  {
    program: "brew",
    first: [],
    postgres: ["install", "postgresql@17"],
    chromium: ["install", "--cask", "chromium"],
    pgbouncer: ["install", "pgbouncer"],
  },
];

/**
 * @param {string} program
 * @returns {string | undefined}
 */
function findOnPath(program) {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, program))
    .find((file) => existsSync(file));
}

/**
 * @param {Need} need
 * @param {string} title
 * @param {() => string | undefined} find
 * @returns {Promise<void>}
 */
async function ensure(need, title, find) {
  if (find()) return;
  const hint = `Install ${title} yourself, put it on PATH, and try again.`;
  const manager = MANAGERS.find(({ program }) => findOnPath(program));
  if (!manager) fail(`${title} is missing, and there is no apt-get, dnf or brew to install it with.`, hint);
  const asRoot = process.getuid?.() === 0 || manager.program === "brew" ? [] : ["sudo"];
  const commands = [...manager.first, manager[need]].map((args) => [...asRoot, manager.program, ...args]);
  say(
    `${title} is missing. Installing it with: ${commands.map((command) => command.join(" ")).join(" && ")}`,
  );
  for (const command of commands) {
    await run(command, hint, { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  }
  if (!find()) fail(`${manager.program} did not provide ${title}.`, hint);
}

/** @returns {Promise<void>} */
export function ensurePostgres() {
  return ensure("postgres", "PostgreSQL 15 or later", findPostgresBinaries);
}

/** @returns {string | undefined} */
export function findChromium() {
  return findOnPath("chromium") ?? findOnPath("chromium-browser");
}

/** @returns {Promise<void>} */
export function ensureChromium() {
  return ensure("chromium", "Chromium", findChromium);
}

/**
 * Debian keeps it in /usr/sbin, which is not on an ordinary user's PATH.
 * @returns {string | undefined}
 */
export function findPgBouncer() {
  return findOnPath("pgbouncer") ?? ["/usr/sbin/pgbouncer"].find((file) => existsSync(file));
}

/** @returns {Promise<void>} */
export function ensurePgBouncer() {
  return ensure("pgbouncer", "PgBouncer", findPgBouncer);
}
