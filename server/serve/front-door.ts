import { randomBytes } from "node:crypto";
import type { RequestListener } from "node:http";
import { CLIENT_HEADER } from "../auth/attempts";
import { PATH_HEADER } from "../auth/origin";
import type { Configuration } from "../configuration/schema";
import { clientFinder } from "./client";
import { hostChecker } from "./host";

const HEADERS = new Map([
  ["X-Frame-Options", "DENY"],
  ["X-Content-Type-Options", "nosniff"],
  ["Referrer-Policy", "same-origin"],
]);

const UNKNOWN_HOST =
  "Tidemark does not answer to this host name. Give it as publicUrl (--public-url), or list it in allowedHosts.\n";

function contentSecurityPolicy(): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${randomBytes(16).toString("base64")}'`,
    // The charts, the graph, the editor and the dialogs all position elements with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Every request passes here before Next, which sees neither the socket nor which headers to believe. */
export function frontDoor(
  configuration: Configuration,
  listenHost: string,
  inner: RequestListener,
): RequestListener {
  const isOurs = hostChecker(configuration, listenHost);
  const clientOf = clientFinder(configuration.trustedProxies);
  const publicUrl = configuration.publicUrl && new URL(configuration.publicUrl);
  const forwarded = publicUrl && {
    "x-forwarded-host": publicUrl.host,
    "x-forwarded-proto": publicUrl.protocol.slice(0, -1),
  };
  return (request, response) => {
    const policy = contentSecurityPolicy();
    response.setHeaders(HEADERS).setHeader("Content-Security-Policy", policy);
    // A load balancer's probe knows the server by whatever name it likes.
    if (request.url !== "/healthz" && !isOurs(request.headers.host)) {
      response.writeHead(421, { "Content-Type": "text/plain" }).end(UNKNOWN_HOST);
      return;
    }
    Object.assign(request.headers, forwarded, {
      // Next takes the nonce for its inline scripts from here.
      "content-security-policy": policy,
      [CLIENT_HEADER]: clientOf(request),
      [PATH_HEADER]: request.url,
    });
    inner(request, response);
  };
}
