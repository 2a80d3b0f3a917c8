import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";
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

function refuseBeyond(count: RateLimiterRes | null, allowed: number): void {
  if (!count || count.consumedPoints <= allowed || count.msBeforeNext <= 0) return;
  throw new TidemarkError(
    "too_many_attempts",
    "Too many sign-ins from this address have failed.",
    "Try again in a minute.",
  );
}

/**
 * Runs a check, which fails by finding nothing, unless the client has failed too often. The right secret is
 * then refused like any other, or the guessing could go on. Each way of signing in has its own count, so a
 * script with an old token does not keep its neighbours from single sign-on.
 */
export async function attempt<Found>(
  way: "token" | "oidc" | "cookie",
  headers: Headers,
  check: () => Found | undefined | Promise<Found | undefined>,
): Promise<Found | undefined> {
  const client = headers.get(CLIENT_HEADER);
  const key = `${way} ${client}`;
  refuseBeyond(await failures.get(key), FAILURES_ALLOWED - 1);
  const found = await check();
  // The count is read again, or guesses sent all at once would all be answered.
  if (found !== undefined) {
    refuseBeyond(await failures.get(key), FAILURES_ALLOWED - 1);
    return found;
  }
  const count = await failures.penalty(key);
  refuseBeyond(count, FAILURES_ALLOWED);
  if (count.consumedPoints === FAILURES_ALLOWED) {
    serverLog()?.warn({ client, way }, "Refusing sign-ins from an address that has failed too often.");
  }
  return undefined;
}
