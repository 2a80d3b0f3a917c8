import { randomUUID } from "node:crypto";
import { sealData, unsealData } from "iron-session";
import type { Configuration, NamedToken, OidcSettings } from "../configuration/schema";
import { attempt } from "./attempts";
import { type Identity, mappedRole } from "./claims";
import type { Person } from "./roles";
import { sharedSet } from "./shared-set";
import { sealingKey } from "./token";

/** A cookie holds no role. That is looked up at each request, so it follows the configuration. */
interface Sealed extends Partial<Identity> {
  id?: string;
}

export interface Session {
  id: string;
  person: Person;
}

export interface SessionCookie {
  value: string;
  seconds: number;
}

const TOKEN_SECONDS = 14 * 24 * 3600;
/** The provider is asked only at sign-in, so this is how long somebody whom it has removed may stay. */
const OIDC_SECONDS = 8 * 3600;

const genuineCookies = sharedSet("genuine cookies", TOKEN_SECONDS);
const signedOut = sharedSet("signed out", TOKEN_SECONDS);

const tokenKey = ({ token }: NamedToken): string => sealingKey("session", token);
const oidcKey = (oidc: OidcSettings): string =>
  sealingKey("session", oidc.issuer, oidc.clientId, oidc.clientSecret);

/** Says which key opens a cookie. Each token has its own, so its holder can seal no session but theirs. */
const labelOf = ({ name }: NamedToken): string => sealingKey("label", name).slice(0, 16);
const OIDC_LABEL = "oidc";

async function seal(label: string, password: string, seconds: number, data: Sealed): Promise<SessionCookie> {
  const value = `${label}:${await sealData({ ...data, id: randomUUID() }, { password, ttl: seconds })}`;
  genuineCookies.add(value);
  return { value, seconds };
}

export function tokenSession(token: NamedToken): Promise<SessionCookie> {
  return seal(labelOf(token), tokenKey(token), TOKEN_SECONDS, {});
}

export function oidcSession(oidc: OidcSettings, identity: Identity): Promise<SessionCookie> {
  return seal(OIDC_LABEL, oidcKey(oidc), OIDC_SECONDS, identity);
}

export async function openSession(
  cookie: string,
  { tokens, oidc }: Pick<Configuration, "tokens" | "oidc">,
): Promise<Session | undefined> {
  const [label, sealed = ""] = cookie.split(":");
  const token = tokens.find((candidate) => labelOf(candidate) === label);
  const key = token ? tokenKey(token) : label === OIDC_LABEL && oidc && oidcKey(oidc);
  if (!key) return undefined;
  const { id, name, grants = [] } = await unsealData<Sealed>(sealed, { password: key });
  if (!id || signedOut.has(id)) return undefined;
  if (token) return { id, person: { name: token.name, role: token.role } };
  const role = oidc && mappedRole(oidc, grants);
  return name && role ? { id, person: { name, role } } : undefined;
}

/**
 * A cookie can be sealed with a guess at a token, so unknown ones are rate limited as tokens are. One that this
 * server has made or accepted before never is.
 */
export async function admitSession(
  cookie: string,
  settings: Pick<Configuration, "tokens" | "oidc">,
  headers: Headers,
): Promise<Session | undefined> {
  if (genuineCookies.has(cookie)) return openSession(cookie, settings);
  const session = await attempt("cookie", headers, () => openSession(cookie, settings)).catch(
    () => undefined,
  );
  if (session) genuineCookies.add(cookie);
  return session;
}

/** So that a copy of the cookie stops working too. */
export function endSession({ id }: Session): void {
  signedOut.add(id);
}
