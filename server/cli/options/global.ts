import { InvalidArgumentError } from "commander";
import { readConfig } from "../../config";

export interface GlobalOptions {
  url?: string;
  json?: boolean;
}

/** `--url "$UNSET"` must not fall back on some other database. */
export function parseUrl(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError("It is empty.");
  return text;
}

export function databaseUrl(options: GlobalOptions): string | undefined {
  return options.url ?? readConfig().databaseUrl;
}

/** Parses an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
