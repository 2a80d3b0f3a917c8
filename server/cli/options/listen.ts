import type { Command } from "commander";
import { readConfig } from "../../config";
import type { Address } from "../../serve/listen";
import { usageError } from "../output/problem";
import type { GlobalOptions } from "./global";

export interface ListenOptions extends GlobalOptions {
  port?: string;
  host: string;
}

const USUAL_PORT = "3000";

export function withListenOptions(command: Command): Command {
  return command
    .option("--port <port>", `the dashboard's port; 0 takes a free one (default: PORT, then ${USUAL_PORT})`)
    .option("--host <host>", "the address to listen on", "127.0.0.1");
}

export function listenAddress({ host, port = readConfig().port ?? USUAL_PORT }: ListenOptions): Address {
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw usageError(
      `"${port}" is not a port.`,
      "Give --port or PORT a number up to 65535, or 0 for a free port.",
    );
  }
  // Node takes an empty host to mean every interface.
  if (!host.trim()) throw usageError("--host is empty.", "Give an address such as 127.0.0.1.");
  return { host, port: Number(port) };
}
