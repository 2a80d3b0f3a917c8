import { readConfig } from "../config";
import { invalidUrl } from "./url";

const OPTIONAL_MODES = ["disable", "allow", "prefer"];
const REQUIRED_MODES = ["require", "verify-ca", "verify-full"];

/** As in libpq, TLS is used when the server offers it. The driver's own default is never to ask. */
export function defaultTls(url = ""): "prefer" | undefined {
  return /[?&]ssl(mode|rootcert|cert|key)?=/.test(url) || readConfig().tlsMode ? undefined : "prefer";
}

/** The driver reads certificates from the URL alone, so those that libpq's variables name are added to it. */
export function withTlsFiles(url = "postgres://"): string {
  const { tlsMode, tlsFiles } = readConfig();
  const given = new URLSearchParams(/\?.*/s.exec(url)?.[0]);
  const mode = given.get("sslmode") ?? tlsMode ?? "prefer";
  if (OPTIONAL_MODES.includes(mode)) return url;
  if (!REQUIRED_MODES.includes(mode)) {
    throw invalidUrl(`sslmode is not one of ${[...OPTIONAL_MODES, ...REQUIRED_MODES].join(", ")}`);
  }
  return Object.entries(tlsFiles).reduce(
    (text, [name, file]) =>
      file && !given.has(name)
        ? `${text}${text.includes("?") ? "&" : "?"}${name}=${encodeURIComponent(file)}`
        : text,
    url,
  );
}
