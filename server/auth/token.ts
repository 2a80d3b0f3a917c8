import { createHash, timingSafeEqual } from "node:crypto";

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Digests are compared, so the time taken tells nothing of the token, not even its length. */
export function isToken(offered: string, token: string | undefined): boolean {
  return !!token && timingSafeEqual(digest(offered), digest(token));
}

export function bearerToken(headers: Headers): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

/** Sessions are sealed with a key made from the token, so a new token ends them all. */
export function sessionKey(token: string): string {
  return digest(`session:${token}`).toString("hex");
}
