import proxyAddress from "proxy-addr";
import { z } from "zod";
import { ROLES } from "../auth/roles";
import { checkedUrl } from "../database/url";
import { describeError } from "../errors";
import { distinct, listOf, publicUrl, secret, secureUrl, webUrl } from "./values";

const connectionUrl = z.string().superRefine((url, context) => {
  try {
    checkedUrl(url);
  } catch (error) {
    context.addIssue(describeError(error).message);
  }
});

const proxy = z.string().superRefine((address, context) => {
  try {
    proxyAddress.compile(address);
  } catch {
    context.addIssue("Give an IP address, a range such as 10.0.0.0/24, or loopback.");
  }
});

const name = z
  .string()
  .normalize()
  .regex(/^\P{Cc}{1,100}$/u, "Use one line of up to 100 characters.");

const database = z.strictObject({ name, url: connectionUrl });

const token = z.strictObject({
  name,
  role: z.string().toLowerCase().pipe(z.enum(ROLES)),
  token: secret.regex(/^[ -~]*$/, "Use ASCII characters, as an HTTP header carries no others."),
});

const oidc = z.strictObject({
  issuer: secureUrl,
  clientId: z.string(),
  clientSecret: secret,
  clientAuthentication: z.enum(["post", "basic"]).default("post"),
  scopes: listOf(z.string()).default(["profile", "email"]),
  nameClaim: z.string().optional(),
  roleClaim: z.string().default("groups"),
  /** For each role, the values of the claim that grant it. */
  roles: z
    .partialRecord(z.enum(ROLES), listOf(z.string()))
    .refine((roles) => Object.values(roles).flat().length > 0, "Grant a role, or nobody can sign in."),
});

/** Every scalar arrives as text, from the file or from the environment. */
export const configurationFile = z.strictObject({
  databases: z.array(database).min(1).superRefine(distinct("name")).optional(),
  tokens: z.array(token).superRefine(distinct("name")).superRefine(distinct("token")).default([]),
  oidc: oidc.optional(),
  publicUrl: publicUrl.optional(),
  allowedHosts: listOf(z.hostname("Give a host name, with no scheme or port.").toLowerCase()).default([]),
  trustedProxies: listOf(proxy).default([]),
  webhooks: listOf(webUrl).default([]),
});

export type ConfigurationFile = z.output<typeof configurationFile>;
export type NamedToken = z.output<typeof token>;
export type OidcSettings = z.output<typeof oidc>;

export interface NamedDatabase {
  name: string;
  /** Unset means libpq's PG* variables. */
  url?: string;
}

/** What a server runs with: the file, if there is one, completed from the command line and the environment. */
export interface Configuration extends Omit<ConfigurationFile, "databases"> {
  /** At least one. */
  databases: NamedDatabase[];
}
