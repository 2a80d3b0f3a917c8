import { attempt } from "@/server/auth/attempts";
import { mappedRole } from "@/server/auth/claims";
import { clearCookie, readCookie } from "@/server/auth/cookie";
import { signIn } from "@/server/auth/credential";
import { finishFlow } from "@/server/auth/oidc";
import { localPath, requestedOrigin } from "@/server/auth/origin";
import { oidcSession } from "@/server/auth/session";
import { configuration, serverLog } from "@/server/configuration/shared";
import { TidemarkError } from "@/server/errors";
import { moveOn } from "../../move-on";

/** Where the identity provider sends the browser back. */
export function GET({ url, headers }: Request): Promise<Response> {
  return moveOn(null, async () => {
    const { oidc } = configuration();
    if (!oidc) return "/sign-in";
    const flow = (await readCookie("oidc")) ?? "";
    await clearCookie("oidc");
    const finished = await attempt("oidc", headers, () =>
      finishFlow(oidc, requestedOrigin(headers), new URL(url).search, flow),
    );
    if (!finished) throw new TidemarkError("provider_refused", "Single sign-on did not complete.");
    const { identity, next } = finished;
    if (!mappedRole(oidc, identity.grants)) {
      const message = `No value of the claim ${oidc.roleClaim} grants this person a role.`;
      serverLog()?.warn({ person: identity.name }, message);
      throw new TidemarkError("no_role", message);
    }
    await signIn(await oidcSession(oidc, identity));
    return localPath(next);
  });
}
