import { writeCookie } from "@/server/auth/cookie";
import { FLOW_SECONDS, startFlow } from "@/server/auth/oidc";
import { localPath, requestedOrigin } from "@/server/auth/origin";
import { configuration } from "@/server/configuration/shared";
import { moveOn } from "../move-on";

/** Sends the browser to the identity provider. */
export function GET(request: Request): Promise<Response> {
  const next = localPath(new URL(request.url).searchParams.get("next"));
  return moveOn(next, async () => {
    const { oidc } = configuration();
    if (!oidc) return "/sign-in";
    const { url, cookie } = await startFlow(oidc, requestedOrigin(request.headers), next);
    await writeCookie("oidc", cookie, FLOW_SECONDS);
    return url.href;
  });
}
