import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import type { Cluster } from "../../server/local-postgres/cluster";

export interface Load {
  /** Ends the run and returns pgbench's report. Rejects if a client was aborted. */
  stop(): Promise<string>;
}

export interface Pgbench {
  initialise(scale: number): Promise<unknown>;
  startLoad(clients: number): Load;
}

const LONGER_THAN_ANY_TEST_SECONDS = 3600;

export function pgbench({ binaries }: Cluster, url: string): Pgbench {
  const run = promisify(execFile).bind(null, path.join(binaries, "pgbench"));
  return {
    initialise: (scale) => run(["--initialize", "--quiet", `--scale=${scale}`, url], {}),
    startLoad(clients) {
      const running = run([`--client=${clients}`, `--time=${LONGER_THAN_ANY_TEST_SECONDS}`, url], {});
      // An early failure is reported by `stop`.
      running.catch(() => undefined);
      return {
        async stop() {
          // pgbench times its run with an alarm, so this ends it as if the time were up.
          running.child.kill("SIGALRM");
          return String((await running).stdout);
        },
      };
    },
  };
}
