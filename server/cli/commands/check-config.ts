import type { Command } from "commander";
import { loadConfiguration } from "../options/configuration";
import type { GlobalOptions } from "../options/global";
import { printResult } from "../output/print";

async function checkConfig(file: string, options: GlobalOptions): Promise<void> {
  const { configuration, linkToken } = await loadConfiguration({ ...options, config: file });
  const { oidc, publicUrl, allowedHosts, trustedProxies } = configuration;
  const databases = configuration.databases.map(({ name }) => name);
  const tokens = linkToken ? [] : configuration.tokens.map(({ name, role }) => ({ name, role }));
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`${title}: ${items.join(", ")}`] : [];
  const singleSignOn = oidc && { issuer: oidc.issuer, roleClaim: oidc.roleClaim, roles: oidc.roles };
  printResult(options, { databases, tokens, oidc: singleSignOn, publicUrl, allowedHosts, trustedProxies }, [
    "The configuration is valid.",
    ...list("Databases", databases),
    ...list(
      "Tokens",
      tokens.map(({ name, role }) => `${name} (${role})`),
    ),
    ...list("Single sign-on", oidc ? [oidc.issuer] : []),
    ...Object.entries(oidc?.roles ?? {}).flatMap(([role, values]) =>
      list(`  ${role}, by ${oidc?.roleClaim}`, values),
    ),
    ...list("Public URL", publicUrl ? [publicUrl] : []),
    ...list("Allowed hosts", allowedHosts),
    ...list("Trusted proxies", trustedProxies),
    ...(linkToken ? ["It names nobody, so `tidemark serve` will print an admin's sign-in link."] : []),
  ]);
}

export function addCheckConfig(program: Command): void {
  program
    .command("check-config")
    .argument("<file>", "the file that serve takes as --config")
    .description(
      "check a configuration file and list what it sets, without its secrets and without connecting",
    )
    .action((file: string, _, command: Command) => checkConfig(file, command.optsWithGlobals()));
}
