import { createServer } from "node:http";
import type { Configuration } from "../configuration/schema";
import { frontDoor } from "./front-door";
import { type Address, listen, origin } from "./listen";
import { loadNext, requireDashboardBuild } from "./load-next";

export interface Dashboard {
  origin: string;
  stop(): Promise<void>;
}

/** How long requests under way get to finish. */
const DRAIN_MS = 3000;

export async function startDashboard(wanted: Address, configuration: Configuration): Promise<Dashboard> {
  requireDashboardBuild();
  const server = createServer();
  const stop = async (): Promise<void> => {
    const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await new Promise((closed) => server.close(closed));
    clearTimeout(deadline);
  };
  // Next must be told its port, so the port is taken first and early requests wait for Next.
  const address = await listen(server, wanted);
  const loading = loadNext(address);
  server.on(
    "request",
    frontDoor(configuration, wanted.host, (request, response) => {
      loading.then((handle) => handle(request, response)).catch(() => response.destroy());
    }),
  );
  try {
    await loading;
  } catch (error) {
    await stop();
    throw error;
  }
  return { origin: origin(address), stop };
}
