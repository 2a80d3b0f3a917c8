import { sealData, unsealData } from "iron-session";
import * as client from "openid-client";
import type { OidcSettings } from "../configuration/schema";
import { serverLog } from "../configuration/shared";
import { TidemarkError } from "../errors";
import { type Identity, identityOf } from "./claims";
import { sealingKey } from "./token";

/** What the browser keeps, sealed, while it is away at the provider. */
interface Flow {
  state: string;
  nonce: string;
  verifier: string;
  next: string;
}

export const FLOW_SECONDS = 600;
const CALLBACK_PATH = "/sign-in/oidc/callback";
const TIMEOUT_SECONDS = 10;

const flowKey = ({ clientSecret }: OidcSettings): string => sealingKey("flow", clientSecret);

let discovery: Promise<client.Configuration> | undefined;

/** Not the whole error, which can hold the provider's response with its tokens. */
function logFailure(headline: string, { message, cause, error }: Error & { error?: string }): undefined {
  serverLog()?.warn(
    { error, cause: cause instanceof Error ? cause.message : undefined },
    "%s: %s",
    headline,
    message,
  );
}

/** At the first sign-in rather than at start-up, so that tokens work while the provider is down. */
function discover(oidc: OidcSettings): Promise<client.Configuration> {
  const issuer = new URL(oidc.issuer);
  const authentication =
    oidc.clientAuthentication === "basic" ? client.ClientSecretBasic : client.ClientSecretPost;
  discovery ??= client
    .discovery(issuer, oidc.clientId, undefined, authentication(oidc.clientSecret), {
      timeout: TIMEOUT_SECONDS,
      // The configuration allows plain HTTP on loopback alone.
      execute: issuer.protocol === "http:" ? [client.allowInsecureRequests] : [],
    })
    .catch((error) => {
      discovery = undefined;
      logFailure("Cannot read the identity provider's metadata", error);
      throw new TidemarkError("provider_unreachable", "The identity provider did not answer.");
    });
  return discovery;
}

export async function startFlow(
  oidc: OidcSettings,
  origin: URL,
  next: string,
): Promise<{ url: URL; cookie: string }> {
  const flow: Flow = {
    state: client.randomState(),
    nonce: client.randomNonce(),
    verifier: client.randomPKCECodeVerifier(),
    next,
  };
  const url = client.buildAuthorizationUrl(await discover(oidc), {
    redirect_uri: new URL(CALLBACK_PATH, origin).href,
    scope: [...new Set(["openid", ...oidc.scopes])].join(" "),
    state: flow.state,
    nonce: flow.nonce,
    code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
    code_challenge_method: "S256",
  });
  return { url, cookie: await sealData(flow, { password: flowKey(oidc), ttl: FLOW_SECONDS }) };
}

async function identify(oidc: OidcSettings, callback: URL, flow: Partial<Flow>): Promise<Identity> {
  if (!flow.state)
    throw new Error("This browser did not start it at this address, or took over ten minutes.");
  const provider = await discover(oidc);
  const tokens = await client.authorizationCodeGrant(provider, callback, {
    expectedState: flow.state,
    expectedNonce: flow.nonce,
    pkceCodeVerifier: flow.verifier,
    idTokenExpected: true,
  });
  const claims = tokens.claims() as client.IDToken;
  const identity = identityOf(oidc, claims);
  const isComplete = identity.grants.length > 0 && identity.name !== claims.sub;
  if (isComplete || !provider.serverMetadata().userinfo_endpoint) return identity;
  // Many providers leave groups and names out of the ID token.
  return identityOf(oidc, {
    ...(await client.fetchUserInfo(provider, tokens.access_token, claims.sub)),
    ...claims,
  });
}

/** Undefined, with the cause in the log, unless the provider vouches for the browser that started the flow. */
export async function finishFlow(
  oidc: OidcSettings,
  origin: URL,
  query: string,
  cookie: string,
): Promise<{ identity: Identity; next?: string } | undefined> {
  const flow = await unsealData<Partial<Flow>>(cookie, { password: flowKey(oidc) });
  return identify(oidc, new URL(CALLBACK_PATH + query, origin), flow).then(
    (identity) => ({ identity, next: flow.next }),
    (error) => logFailure("A single sign-on failed", error),
  );
}
