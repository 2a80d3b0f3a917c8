import type { Command } from "commander";
import { readConfig } from "../../config";
import type { Completed } from "../../configuration/complete";
import { usageError } from "../output/problem";
import { databaseUrl, type GlobalOptions, parseUrl } from "./global";
import { readTextFile } from "./text-file";

export interface ConfigurationOptions extends GlobalOptions {
  config?: string;
  publicUrl?: string;
}

export const PUBLIC_URL_OPTION = [
  "--public-url <url>",
  "where browsers reach the dashboard, if that is through a proxy",
] as const;

export function withConfigurationOptions(command: Command): Command {
  return command
    .option("--config <file>", "databases, tokens and sign-in, in YAML (default: TIDEMARK_CONFIG)", parseUrl)
    .option(...PUBLIC_URL_OPTION);
}

export async function givenPublicUrl(options: ConfigurationOptions): Promise<string | undefined> {
  const { publicUrl } = await import("../../configuration/values");
  const given = publicUrl.optional().safeParse(options.publicUrl);
  if (given.success) return given.data;
  throw usageError("--public-url is not valid.", given.error.issues[0]?.message ?? "");
}

export async function loadConfiguration(
  options: ConfigurationOptions,
): Promise<Completed & { listsDatabases: boolean }> {
  const [{ completeConfiguration }, { parseConfiguration }, { webUrl }] = await Promise.all([
    import("../../configuration/complete"),
    import("../../configuration/parse"),
    import("../../configuration/values"),
  ]);
  const path = options.config ?? readConfig().configurationFile;
  const file =
    path !== undefined
      ? parseConfiguration(await readTextFile(path, "--config"), path, process.env)
      : undefined;
  if (file?.databases && options.url) {
    throw usageError(`${path} lists the databases, so --url has no use.`, "Leave out one of the two.");
  }
  const completed = completeConfiguration(databaseUrl(options), file);
  completed.configuration.publicUrl = (await givenPublicUrl(options)) ?? file?.publicUrl;
  const webhook = webUrl.optional().safeParse(readConfig().webhookUrl);
  if (!webhook.success)
    throw usageError("TIDEMARK_WEBHOOK_URL is not valid.", webhook.error.issues[0]?.message ?? "");
  if (webhook.data) completed.configuration.webhooks = [...completed.configuration.webhooks, webhook.data];
  return { ...completed, listsDatabases: Boolean(file?.databases) };
}
