import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { clientId: "tidemark", clientSecret: "a secret: 100% of+the/test=client" };

const FORM =
  '<form method="post"><label>Account <input name="account"></label><button>Continue</button></form>';

export interface TestProvider {
  issuer: string;
  /** How each request for a token carried the client's secret. */
  authentications: ("basic" | "post")[];
  /** Until then it is down. */
  open(publicUrl: string): void;
  close(): void;
}

/** A real OpenID provider on loopback, where an account's name is also its one group. It requires PKCE. */
export async function startProvider(): Promise<TestProvider> {
  const authentications: TestProvider["authentications"] = [];
  let answer: RequestListener = (request) => request.destroy();
  const server = createServer((request, response) => {
    if (request.url === "/token") authentications.push(request.headers.authorization ? "basic" : "post");
    answer(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    issuer,
    authentications,
    open(publicUrl) {
      answer = providerFor(issuer, publicUrl);
    },
    close: () => server.close().closeAllConnections(),
  };
}

function providerFor(issuer: string, publicUrl: string): RequestListener {
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.clientId,
        client_secret: CLIENT.clientSecret,
        redirect_uris: [`${publicUrl}/sign-in/oidc/callback`],
      },
    ],
    pkce: { required: () => true },
    claims: { email: ["email"], profile: ["groups"] },
    cookies: { keys: ["the provider's own key"] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    // Its own sample pages load a font from another site.
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@id.test`, groups: [sub] }),
    }),
  });
  const answer = provider.callback();
  return async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return answer(request, response);
    if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(FORM);
    const accountId = new URLSearchParams(await text(request)).get("account") ?? "";
    const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  };
}
