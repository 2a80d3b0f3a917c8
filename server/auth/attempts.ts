import { RateLimiterMemory } from "rate-limiter-flexible";
import { TidemarkError } from "../errors";

/** The server's front door sets it on every request, over whatever the client sent. */
export const CLIENT_HEADER = "x-tidemark-client";

export const FAILURES_ALLOWED = 10;
export const WINDOW_SECONDS = 60;

// Actions, handlers and pages are bundled apart, and share nothing but the process.
const shared = globalThis as { tidemarkFailures?: RateLimiterMemory };
shared.tidemarkFailures ??= new RateLimiterMemory({ points: FAILURES_ALLOWED, duration: WINDOW_SECONDS });
const failures = shared.tidemarkFailures;

/**
 * Checks a secret, unless its sender has failed too often. The right one is then refused like any other,
 * or the guessing could go on. `check` is synchronous so that parallel requests cannot outrun the count.
 */
export async function attempt<Found>(
  headers: Headers,
  check: () => Found | undefined,
): Promise<Found | undefined> {
  const client = headers.get(CLIENT_HEADER) ?? "";
  const earlier = await failures.get(client);
  if (earlier?.remainingPoints === 0 && earlier.msBeforeNext > 0) {
    throw new TidemarkError(
      "too_many_attempts",
      "Too many sign-ins from this address have failed.",
      "Try again in a minute.",
    );
  }
  const found = check();
  if (found === undefined) await failures.penalty(client);
  return found;
}
