import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import proxyAddress from "proxy-addr";

/** Whom a failed sign-in is counted against. X-Forwarded-For is believed only as far as trusted proxies wrote it. */
export function clientFinder(trustedProxies: string[]): (request: IncomingMessage) => string {
  const isTrusted = proxyAddress.compile(trustedProxies);
  return (request) => {
    // Some proxies add the client's port, which is new for each connection.
    const text = (proxyAddress(request, isTrusted) ?? "").replace(
      /^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/,
      "$1$2",
    );
    if (!ipaddr.isValid(text)) return "unknown";
    const address = ipaddr.process(text);
    // One IPv6 machine commonly has a whole /64 to choose from.
    return address.kind() === "ipv4"
      ? String(address)
      : `${ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`)}/64`;
  };
}
