import { readFileSync } from "node:fs";
import type { Bench } from "./harness";

const MS_PER_TICK = 10;

/** The fields of Linux's /proc/PID/stat, from the third on; none if the process has just ended. */
function stat(pid: unknown): number[] {
  try {
    const text = readFileSync(`/proc/${pid}/stat`, "utf8");
    return text
      .slice(text.lastIndexOf(")") + 2)
      .split(" ")
      .map(Number);
  } catch {
    return [];
  }
}

/** Milliseconds of processor time so far: this process's, and that of every process that PostgreSQL has had. */
export async function processorMs({ run }: Bench): Promise<number> {
  const children = (await run("SELECT pid FROM pg_stat_activity")).map(({ pid }) => stat(pid));
  const postmaster = stat(children.find((fields) => fields.length > 0)?.[1]);
  const ticks = [postmaster, ...children]
    .flatMap((fields) => fields.slice(11, 15))
    .reduce((sum, each) => sum + each);
  const { user, system } = process.cpuUsage();
  return ticks * MS_PER_TICK + (user + system) / 1000;
}
