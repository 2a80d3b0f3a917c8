import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { clientId: "tidemark", clientSecret: "a-secret-of-the-test-client" };

const FORM =
  '<form method="post"><label>Account <input name="account"></label><button>Continue</button></form>';

/** A real OpenID provider on loopback, where an account's name is also its one group. It requires PKCE. */
export async function startProvider(publicUrl: string): Promise<{ issuer: string; close(): void }> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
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
  server.on("request", async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return answer(request, response);
    if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(FORM);
    const accountId = new URLSearchParams(await text(request)).get("account") ?? "";
    const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  return { issuer, close: () => server.close().closeAllConnections() };
}
