import { existsSync, readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import { format, stripVTControlCharacters } from "node:util";
import type createNext from "next";
import { serverLog } from "../configuration/shared";
import { TidemarkError } from "../errors";
import { packageRoot } from "../paths";
import type { Address } from "./listen";

/** The built dashboard with its own copy of Next. A checkout serves it just as an installed package does. */
const STANDALONE = path.join(packageRoot, ".next", "standalone");
const SETTINGS = path.join(STANDALONE, ".next", "required-server-files.json");

export function requireDashboardBuild(): void {
  if (existsSync(SETTINGS)) return;
  throw new TidemarkError(
    "not_built",
    "The dashboard is not built.",
    `Run \`npm run build\` in ${packageRoot}`,
  );
}

export async function loadNext({ host, port }: Address): Promise<RequestListener> {
  Object.assign(process.env, {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    // As Next's own server.js does, which cannot be used because it listens and handles signals itself.
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(JSON.parse(readFileSync(SETTINGS, "utf8")).config),
  });
  // Next reports its own start-up there, and stdout is for the command's result.
  console.log = (): void => {};
  console.warn = (...parts: unknown[]): void => serverLog()?.warn(stripVTControlCharacters(format(...parts)));
  console.error = (...parts: unknown[]): void =>
    serverLog()?.error(stripVTControlCharacters(format(...parts)));
  const next: typeof createNext = createRequire(SETTINGS)(path.join(STANDALONE, "node_modules", "next"));
  const app = next({ dir: STANDALONE, dev: false, hostname: host, port });
  await app.prepare();
  return app.getRequestHandler();
}
