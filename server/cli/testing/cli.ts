import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import { onTestFinished, vi } from "vitest";
import { NO_DEFAULT_DATABASE } from "../../testing/closed-port";

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  finished: Promise<Finished>;
  /** Waits for the pattern on stdout or stderr, and returns the match. */
  prints(pattern: RegExp): Promise<string>;
  /** Signals the whole process group, as a terminal's Ctrl-C does. */
  interrupt(): Promise<Finished>;
}

type Environment = Record<string, string>;

export const BIN: string = path.resolve("server/cli/tidemark.mjs");
export const BUILD_TIMEOUT_MS = 600_000;
export const PATIENTLY = { timeout: 50_000, interval: 50 };

/** Brings the build up to date; "cli" leaves out the dashboard. */
export async function build(part: "cli" | "all"): Promise<void> {
  const { NODE_ENV: _, ...env } = process.env;
  await promisify(execFile)(process.execPath, ["scripts/build.mjs", part], { env: env as NodeJS.ProcessEnv });
}

export function scratchFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), "tidemark-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A process that inherits nothing but PATH, so it can reach no database but the one it is given. */
export function launch([program = "", ...args]: string[], env: Environment = {}): Running {
  const isolated = { PATH: process.env.PATH, PORT: "0", ...NO_DEFAULT_DATABASE, ...env };
  const child = spawn(program, args, {
    cwd: tmpdir(),
    env: isolated as Environment as NodeJS.ProcessEnv,
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  const finished = once(child, "close").then(([status]): Finished => ({ status, ...output }));
  onTestFinished(async () => {
    child.kill("SIGTERM");
    await finished;
  });
  return {
    child,
    finished,
    prints: (pattern) =>
      vi.waitFor(() => {
        const text = stripVTControlCharacters(output.stdout + output.stderr);
        const match = pattern.exec(text);
        if (!match) throw new Error(`${pattern} is not in:\n${text}`);
        return match[0];
      }, PATIENTLY),
    interrupt(): Promise<Finished> {
      process.kill(-Number(child.pid), "SIGINT");
      return finished;
    },
  };
}

export function start(args: string[], env?: Environment): Running {
  return launch([process.execPath, BIN, ...args], env);
}

/** Runs the command on a pseudo-terminal, with util-linux's `script`. */
export function onTerminal(command: string[], env?: Environment, columns = 200): Running {
  const quoted = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  return launch(["script", "-qec", `stty cols ${columns} rows 50; exec ${quoted}`, "/dev/null"], {
    TERM: "xterm",
    ...env,
  });
}

/** The command line, with DATABASE_URL set to this. */
export function cliOn(url: string): (...args: string[]) => Promise<Finished> {
  return (...args) => start(args, { DATABASE_URL: url }).finished;
}
