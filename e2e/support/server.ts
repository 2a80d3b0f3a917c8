import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Server {
  /** The first URL that it printed. */
  url: string;
  origin: string;
  pid?: number;
  /** All that it has printed. */
  output(): string;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** Runs a Node program that prints its loopback URL, with no settings but the database. */
export async function startProgram(args: string[], databaseUrl: string): Promise<Server> {
  const child = spawn(process.execPath, args, {
    env: {
      PATH: process.env.PATH,
      NODE_ENV: "production",
      NEXT_TELEMETRY_DISABLED: "1",
      DATABASE_URL: databaseUrl,
    },
  });
  const exited = once(child, "exit");
  let output = "";
  const stop = async (signal: NodeJS.Signals = "SIGINT"): Promise<void> => {
    child.kill(signal);
    await exited;
  };
  return new Promise((resolve, reject) => {
    const read = (line: string): void => {
      output += `${line}\n`;
      const url = /(?:Sign in at|Listening on|Local:) +(http:\/\/127\.0\.0\.1:\d+\S*)/.exec(line)?.[1];
      if (url) resolve({ url, origin: new URL(url).origin, pid: child.pid, output: () => output, stop });
    };
    for (const stream of [child.stdout, child.stderr]) createInterface(stream).on("line", read);
    exited.then(() => reject(new Error(`The server ended before it was ready:\n${output}`)));
  });
}

/** The real `tidemark serve`, on a free port. Its `url` is the sign-in link. */
export function startServe(databaseUrl: string): Promise<Server> {
  return startProgram(["server/cli/tidemark.mjs", "serve", "--port", "0"], databaseUrl);
}
