import { TidemarkError } from "../errors";

const PARTS = /^postgres(?:ql)?:\/\/(?:[^/?]*@)?(?<hosts>[^/?]*)(?<rest>.*)$/is;
/** A name, an IPv6 address in brackets or a socket's percent-encoded folder, then a port. Both are optional. */
const HOST = /^(?:[\p{L}\p{N}_.-]*|\[[\da-f:.]+(?:%\w+)?\]|%2f[^:]*)(?::(?<port>\d*))?$/iu;

/** Never quotes the URL, since any part of a malformed one may be the password. */
export function invalidUrl(cause: string): TidemarkError {
  return new TidemarkError(
    "invalid_url",
    `The connection URL is not valid: ${cause}.`,
    "Write it as postgres://user:password@host:5432/database. Inside a name or password, write / as %2F, ? as %3F and @ as %40.",
  );
}

function isHost(text: string): boolean {
  const match = HOST.exec(text);
  return match !== null && Number(match.groups?.port ?? 0) <= 65535;
}

/**
 * The driver accepts any text, and would send a malformed URL's credentials to the resolver as a host name.
 * Node's URL cannot judge instead: it refuses several hosts, and takes user:123/pass@host for host "user".
 */
export function checkedUrl(text: string): string {
  const url = text.trim();
  const { hosts, rest } = PARTS.exec(url)?.groups ?? {};
  if (hosts === undefined) throw invalidUrl("it does not start with postgres:// or postgresql://");
  if (rest?.includes("@")) throw invalidUrl("an @ follows a / or ?, so it is unclear where the host starts");
  if (!hosts.split(",").every(isHost)) throw invalidUrl("its host or port is malformed");
  return url;
}
