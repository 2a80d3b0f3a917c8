import { existsSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import path from "node:path";
import type { Configuration } from "../configuration/schema";
import { TidemarkError } from "../errors";
import { packageRoot } from "../paths";
import { frontDoor } from "./front-door";
import { type Address, listen, origin } from "./listen";

export interface Dashboard {
  origin: string;
  stop(): Promise<void>;
}

/** How long requests under way get to finish. */
const DRAIN_MS = 3000;

export function requireDashboardBuild(): void {
  if (existsSync(path.join(packageRoot, ".next", "BUILD_ID"))) return;
  throw new TidemarkError(
    "not_built",
    "The dashboard is not built.",
    `Run \`npm run build\` in ${packageRoot}`,
  );
}

async function loadNext({ host, port }: Address): Promise<RequestListener> {
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  // Next reports its own start-up there, and stdout is for the command's result. Its errors still show.
  console.log = (): void => {};
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot, dev: false, hostname: host, port });
  await app.prepare();
  return app.getRequestHandler();
}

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
