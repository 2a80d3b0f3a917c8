import { z } from "zod";

export const SHORTEST_SECRET = 16;

export const secret = z
  .string()
  .min(SHORTEST_SECRET, `Use at least ${SHORTEST_SECRET} characters; \`openssl rand -hex 24\` makes enough.`);

export const webUrl = z.url({
  protocol: /^https?$/,
  error: "Give a URL that starts with https://.",
  abort: true,
});

export const secureUrl = webUrl.refine((text) => {
  const { protocol, hostname } = new URL(text);
  return protocol === "https:" || ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
}, "Use https://. Plain HTTP is accepted only on loopback.");

export const publicUrl = webUrl
  .refine(
    (text) => new URL(text).href === `${new URL(text).origin}/`,
    "Give a scheme, host and port alone. The dashboard cannot be served under a path.",
  )
  .transform((text) => new URL(text).origin);

/** A list of one may be written without its brackets. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item));
}

export function distinct<Key extends string>(
  key: Key,
): (entries: Record<Key, string>[], context: z.RefinementCtx) => void {
  return (entries, context) => {
    const seen = new Set<string>();
    for (const [index, entry] of entries.entries()) {
      if (seen.has(entry[key])) {
        context.addIssue({
          code: "custom",
          path: [index, key],
          message: `An earlier entry has this ${key}.`,
        });
      }
      seen.add(entry[key]);
    }
  };
}
