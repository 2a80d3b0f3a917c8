import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { TidemarkError } from "../errors";

export interface Address {
  host: string;
  /** Zero asks the system for a free port. */
  port: number;
}

const EVERY_INTERFACE = ["0.0.0.0", "::"];

function listenFailure({ code, message }: NodeJS.ErrnoException, { host, port }: Address): TidemarkError {
  if (code === "EADDRINUSE") {
    return new TidemarkError(
      "port_taken",
      `Port ${port} on ${host} is already in use.`,
      "Stop what is using it, or choose another with --port; --port 0 takes a free one.",
    );
  }
  return new TidemarkError(
    "cannot_listen",
    `Cannot listen on ${host}, port ${port}: ${message}`,
    "Give --host an address of this machine, and --port a port above 1023.",
  );
}

/** Returns the address that was taken. */
export async function listen(server: Server, address: Address): Promise<Address> {
  await once(server.listen(address), "listening").catch((error) => {
    throw listenFailure(error, address);
  });
  return { host: address.host, port: (server.address() as AddressInfo).port };
}

/** Where a browser on this machine finds the server. */
export function origin({ host, port }: Address): string {
  if (EVERY_INTERFACE.includes(host)) return `http://127.0.0.1:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
