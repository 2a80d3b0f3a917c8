import { headers } from "next/headers";
import type { NamedToken } from "../configuration/schema";
import { configuration } from "../configuration/shared";
import { attempt } from "./attempts";
import { clearCookie, readCookie, writeCookie } from "./cookie";
import type { Person } from "./roles";
import { admitSession, endSession, type Session, type SessionCookie } from "./session";
import { bearerToken, findToken } from "./token";

export interface Credential {
  person: Person;
  by: "bearer" | "cookie";
}

async function currentSession(): Promise<Session | undefined> {
  const cookie = await readCookie("session");
  return cookie ? admitSession(cookie, configuration(), await headers()) : undefined;
}

export async function checkToken(offered: string): Promise<NamedToken | undefined> {
  return attempt("token", await headers(), () => findToken(offered, configuration().tokens));
}

/** Who the current request proves to be from, if anybody. */
export async function credential(): Promise<Credential | undefined> {
  const bearer = bearerToken(await headers());
  if (bearer !== undefined) {
    const token = await checkToken(bearer);
    return token && { person: { name: token.name, role: token.role }, by: "bearer" };
  }
  const session = await currentSession();
  return session && { person: session.person, by: "cookie" };
}

export async function signIn({ value, seconds }: SessionCookie): Promise<void> {
  await writeCookie("session", value, seconds);
}

export async function signOut(): Promise<void> {
  const session = await currentSession();
  if (session) endSession(session);
  await clearCookie("session");
}
