import { type Logger, pino, stdTimeFunctions } from "pino";
import pretty from "pino-pretty";
import type { GlobalOptions } from "../options/global";

/** Logs go to stderr, which leaves stdout to the sign-in URL. */
export function createLogger({ json }: GlobalOptions): Logger {
  const readable = { destination: process.stderr, colorize: Boolean(process.stderr.isTTY), singleLine: true };
  const formatters = { level: (level: string): object => ({ level }) };
  return pino(
    { base: undefined, timestamp: stdTimeFunctions.isoTime, formatters },
    json ? process.stderr : pretty(readable),
  );
}
