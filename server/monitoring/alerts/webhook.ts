import { createHash } from "node:crypto";

export interface Webhook {
  /** Stands for the URL, which is a secret, in the catalog, the log and the pages. */
  key: string;
  url: string;
}

export interface Refusal {
  reason: string;
  retryAfterMs?: number;
}

const ANSWER_WITHIN_MS = 10_000;
const FIRST_RETRY_MS = 5000;
const LONGEST_BACKOFF_MS = 300_000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

export function webhookAt(url: string): Webhook {
  return { key: createHash("sha256").update(url).digest("hex").slice(0, 12), url };
}

/** Returns why the receiver did not take the message. No error's text is passed on, since it may quote the URL. */
export async function post({ url }: Webhook, text: string): Promise<Refusal | undefined> {
  try {
    const { username, password, origin, pathname, search } = new URL(url);
    const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
    const response = await fetch(origin + pathname + search, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        ...((username || password) && { Authorization: `Basic ${credentials}` }),
      },
      body: JSON.stringify({ text, mrkdwn: false, unfurl_links: false, unfurl_media: false }),
      // A redirect would send the message somewhere that nobody configured.
      redirect: "manual",
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    });
    await response.body?.cancel().catch(() => undefined);
    if (response.ok) return undefined;
    const retryAfterMs = 1000 * Number(response.headers.get("Retry-After")) || undefined;
    return { reason: `It answered with status ${response.status}.`, retryAfterMs };
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    if (name === "TimeoutError")
      return { reason: `It did not answer within ${ANSWER_WITHIN_MS / 1000} seconds.` };
    return { reason: `It cannot be reached (${cause?.code ?? name}).` };
  }
}

export function retryDelayMs(earlierFailures: number, { retryAfterMs = 0 }: Refusal): number {
  const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** earlierFailures, LONGEST_BACKOFF_MS);
  return Math.max(backoffMs, Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
}
