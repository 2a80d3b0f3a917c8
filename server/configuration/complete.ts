import { randomBytes } from "node:crypto";
import { readConfig } from "../config";
import { type Configuration, type ConfigurationFile, configurationFile } from "./schema";

export interface Completed {
  configuration: Configuration;
  /** The token of the printed sign-in link, when nothing else gives a way to sign in. */
  linkToken?: string;
}

/** Fills in what the file leaves out, which is everything when there is none. */
export function completeConfiguration(
  databaseUrl: string | undefined,
  file: ConfigurationFile = configurationFile.parse({}),
): Completed {
  const configuration = { ...file, databases: file.databases ?? [{ name: "default", url: databaseUrl }] };
  if (file.tokens.length > 0 || file.oidc) return { configuration };
  const chosen = readConfig().token;
  const token = chosen ?? randomBytes(24).toString("hex");
  return {
    configuration: { ...configuration, tokens: [{ name: "admin", role: "admin", token }] },
    // A chosen token outlasts the process, and what is printed ends up in logs.
    linkToken: chosen ? undefined : token,
  };
}
