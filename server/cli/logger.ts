import { type Logger, pino } from "pino";
import pretty from "pino-pretty";
import type { GlobalOptions } from "./options";

/** Logs go to stderr, which leaves stdout to the sign-in URL. */
export function createLogger({ json }: GlobalOptions): Logger {
  const readable = { destination: process.stderr, colorize: Boolean(process.stderr.isTTY), singleLine: true };
  return pino({ base: undefined }, json ? process.stderr : pretty(readable));
}
