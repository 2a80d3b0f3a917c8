import { isIP } from "node:net";
import { hostname } from "node:os";
import type { Configuration } from "../configuration/schema";

const nameIn = (url: string): string => URL.parse(url)?.hostname.replace(/^\[|\]$|\.$/g, "") ?? "";

/**
 * Another site can point its own name at this server (DNS rebinding), and its pages then pass for ours.
 * It cannot do that with an IP address, so any of those will do.
 */
export function hostChecker(
  { publicUrl = "", allowedHosts }: Pick<Configuration, "publicUrl" | "allowedHosts">,
  listenHost: string,
): (host: string | undefined) => boolean {
  const hosts = ["localhost", hostname(), listenHost, ...allowedHosts];
  const names = new Set([publicUrl, ...hosts.map((host) => `http://${host}`)].map(nameIn).filter(Boolean));
  return (host = "") => {
    const name = nameIn(`http://${host}`);
    return isIP(name) !== 0 || names.has(name);
  };
}
