import { createHash, timingSafeEqual } from "node:crypto";
import type { NamedToken } from "../configuration/schema";

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Digests are compared, so the time taken tells nothing of a token, not even its length. */
export function findToken(offered: string, tokens: NamedToken[]): NamedToken | undefined {
  const wanted = digest(offered.trim());
  return tokens.find(({ token }) => timingSafeEqual(wanted, digest(token)));
}

export function bearerToken(headers: Headers): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

/** A cookie is sealed with a key made from the secret behind it, so it ends when that secret changes. */
export function sealingKey(...parts: string[]): string {
  return digest(JSON.stringify(parts)).toString("hex");
}
