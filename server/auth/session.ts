import { getIronSession, type IronSession } from "iron-session";
import { cookies, headers } from "next/headers";
import { readConfig } from "../config";
import { cookieName } from "./origin";
import { bearerToken, isToken, sessionKey } from "./token";

const SESSION_SECONDS = 14 * 24 * 3600;

async function openSession(): Promise<IronSession<{ signedIn?: true }> | undefined> {
  const sent = await headers();
  const { token } = readConfig();
  if (!token) return undefined;
  return getIronSession(await cookies(), {
    cookieName: cookieName(sent),
    password: sessionKey(token),
    ttl: SESSION_SECONDS,
    cookieOptions: { httpOnly: true, sameSite: "lax", secure: sent.get("x-forwarded-proto") === "https" },
  });
}

/** How the current request proves that it may be here, if it does. */
export async function credential(): Promise<"bearer" | "cookie" | undefined> {
  const bearer = bearerToken(await headers());
  if (bearer !== undefined) return isToken(bearer, readConfig().token) ? "bearer" : undefined;
  // iron-session throws on some malformed cookies, and those are no credential either.
  const session = await openSession().catch(() => undefined);
  return session?.signedIn ? "cookie" : undefined;
}

export async function signIn(offered: string): Promise<boolean> {
  if (!isToken(offered.trim(), readConfig().token)) return false;
  await signOut();
  const session = await openSession();
  if (!session) return false;
  session.signedIn = true;
  await session.save();
  return true;
}

export async function signOut(): Promise<void> {
  (await cookies()).delete(cookieName(await headers()));
}
