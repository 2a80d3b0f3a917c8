import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * Set-up speaks on stderr, which leaves stdout to the command that follows it.
 * @param {string} message
 * @returns {void}
 */
export function say(message) {
  console.error(`tidemark: ${message}`);
}

/**
 * @param {string} message
 * @param {string} hint
 * @returns {never}
 */
export function fail(message, hint) {
  console.error(`error: ${message}\nhint: ${hint}`);
  process.exit(1);
}

/**
 * Runs a program in the project's folder, and ends this process if it fails.
 * @param {string[]} command
 * @param {string} hint what to do about a failure
 * @param {import("node:child_process").SpawnOptions} [options]
 * @returns {Promise<void>}
 */
export async function run([program, ...args], hint, options = {}) {
  const child = spawn(program, args, {
    cwd: root,
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
    stdio: ["inherit", process.stderr, process.stderr],
    ...options,
  });
  /** @type {(signal: NodeJS.Signals) => void} */
  const forward = (signal) => void child.kill(signal);
  process.on("SIGINT", forward).on("SIGTERM", forward);
  const [status] = await once(child, "exit").catch((error) =>
    fail(`Cannot run ${program}: ${error.code}`, hint),
  );
  process.off("SIGINT", forward).off("SIGTERM", forward);
  if (child.killed) process.exit(1);
  if (status !== 0) fail(`\`${[program, ...args].join(" ")}\` failed.`, hint);
}
