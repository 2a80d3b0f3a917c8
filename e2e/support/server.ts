import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Server {
  /** The first URL that it printed. */
  url: string;
  origin: string;
  stop(): Promise<void>;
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
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  const stop = async (): Promise<void> => {
    child.kill("SIGINT");
    await exited;
  };
  return new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      const url = /http:\/\/127\.0\.0\.1:\d+\S*/.exec(line)?.[0];
      if (url) resolve({ url, origin: new URL(url).origin, stop });
    });
    exited.then(() => reject(new Error(`The server ended before it was ready:\n${errors}`)));
  });
}

/** The real `tidemark serve`, on a free port. Its `url` is the sign-in link. */
export function startServe(databaseUrl: string): Promise<Server> {
  return startProgram(["server/cli/tidemark.mjs", "serve", "--port", "0"], databaseUrl);
}
