import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import path from "node:path";
import { build } from "esbuild";
import { onTestFinished } from "vitest";
import { packageRoot } from "../paths";

export interface ServerProcess {
  start(): Promise<void>;
  /** With SIGKILL. */
  kill(): Promise<void>;
}

/** Bundled, so that it starts in a moment. `onDeath` hears of any exit that kill() did not cause. */
export async function serverProcess(url: string, onDeath: (output: string) => void): Promise<ServerProcess> {
  const outfile = path.join(packageRoot, "node_modules/.cache/faults", `maintain-${process.pid}.mjs`);
  const entryPoints = [path.join(packageRoot, "server/faults/maintain.ts")];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["libpg-query", "pino"],
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
  let child: ChildProcess | undefined;
  let exited: Promise<unknown> | undefined;
  const server: ServerProcess = {
    async start() {
      const env = { DATABASE_URL: url, NODE_ENV: "test" } as const;
      child = fork(outfile, { env, execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
      let output = "";
      child.stderr?.on("data", (text) => {
        output = `${output}${text}`.slice(-3000);
      });
      exited = once(child, "close").then(([, signal]) => signal === "SIGKILL" || onDeath(output));
      await Promise.race([once(child, "message"), exited]);
    },
    async kill() {
      child?.kill("SIGKILL");
      await exited;
    },
  };
  onTestFinished(() => server.kill().then(() => rm(outfile)));
  return server;
}
