import { RateLimiterMemory } from "rate-limiter-flexible";
import { serverLog } from "../configuration/shared";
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
 * Runs a check, which fails by finding nothing, unless the client has failed too often. The right secret is
 * then refused like any other, or the guessing could go on. Each way of signing in has its own count, so a
 * script with an old token does not keep its neighbours from single sign-on.
 */
export async function attempt<Found>(
  way: "token" | "oidc",
  headers: Headers,
  check: () => Found | undefined | Promise<Found | undefined>,
): Promise<Found | undefined> {
  const client = headers.get(CLIENT_HEADER);
  const key = `${way} ${client}`;
  const earlier = await failures.get(key);
  if (earlier?.remainingPoints === 0 && earlier.msBeforeNext > 0) {
    throw new TidemarkError(
      "too_many_attempts",
      "Too many sign-ins from this address have failed.",
      "Try again in a minute.",
    );
  }
  const found = await check();
  if (found === undefined && (await failures.penalty(key)).consumedPoints === FAILURES_ALLOWED) {
    serverLog()?.warn({ client, way }, "Refusing sign-ins from an address that has failed too often.");
  }
  return found;
}
