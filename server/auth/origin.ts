const first = (list: string | null): string | undefined => list?.split(",")[0]?.trim();

/** Where the browser is: the public URL, which the server's front door puts in these headers, or a proxy's word. */
export function requestedOrigin(headers: Headers): URL {
  const scheme = first(headers.get("x-forwarded-proto")) === "https" ? "https" : "http";
  const host = first(headers.get("x-forwarded-host") ?? headers.get("host"));
  return URL.parse(`${scheme}://${host}`) ?? new URL("http://unknown.invalid");
}

/** Next compares the two as well, but lets a request with no Origin through. */
export function isSameOrigin(headers: Headers): boolean {
  return headers.get("origin") === requestedOrigin(headers).origin;
}

/** Where to go after signing in. Only a path is kept, so that a link cannot lead on to another site. */
export function localPath(wanted: string | null | undefined): string {
  const url = URL.parse(wanted ?? "/", "http://dashboard");
  return url?.host === "dashboard" && /^\/(?!\/|sign-in)/.test(url.pathname)
    ? url.pathname + url.search
    : "/";
}

/** The server's front door puts the request's path here, since Next does not tell a layout. */
export const PATH_HEADER = "x-tidemark-path";

export function signInPath(wanted: string | null): string {
  const next = localPath(wanted);
  return next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`;
}
