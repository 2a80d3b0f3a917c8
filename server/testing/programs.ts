import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { inject } from "vitest";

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
