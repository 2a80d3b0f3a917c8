/** The host and port that the browser asked for, which a reverse proxy passes on in its own header. */
function requestedHost(headers: Headers): string {
  return (headers.get("x-forwarded-host") ?? headers.get("host") ?? "").split(",")[0]?.trim() ?? "";
}

/** Next compares the two as well, but lets a request with no Origin through. */
export function isSameOrigin(headers: Headers): boolean {
  const origin = headers.get("origin") ?? "";
  return URL.canParse(origin) && new URL(origin).host === requestedHost(headers);
}

/** Browsers share cookies among a host's ports, so each port's session has its own name. */
export function cookieName(headers: Headers): string {
  return `tidemark_${/:(\d+)$/.exec(requestedHost(headers))?.[1] ?? "session"}`;
}
