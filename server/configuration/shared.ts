import type { Logger } from "pino";
import { TidemarkError } from "../errors";
import type { Configuration, NamedDatabase } from "./schema";

// The dashboard is bundled apart from the command that starts it, and they share nothing but the process.
const shared = globalThis as { tidemarkConfiguration?: Configuration; tidemarkLogger?: Logger };

/** A dashboard that `tidemark serve` did not start has no database and lets nobody in. */
const NOTHING = { databases: [], tokens: [] } as unknown as Configuration;

export function shareWithDashboard(configuration: Configuration, logger: Logger): void {
  shared.tidemarkConfiguration = configuration;
  shared.tidemarkLogger = logger;
}

export function serverLog(): Logger | undefined {
  return shared.tidemarkLogger;
}

export function configuration(): Configuration {
  return shared.tidemarkConfiguration ?? NOTHING;
}

/** The name may be left out only where there is no choice, so that no request falls on the wrong database. */
export function findDatabase(name: unknown): NamedDatabase {
  const { databases } = configuration();
  const found = databases.find((database) => (name ? database.name === name : databases.length === 1));
  if (found) return found;
  const hint = `Add db= to the URL, with one of: ${databases.map((database) => database.name).join(", ")}.`;
  throw name
    ? new TidemarkError("not_found", "This server has no database of that name.", hint)
    : new TidemarkError("invalid_input", "This server has several databases, and none was named.", hint);
}
