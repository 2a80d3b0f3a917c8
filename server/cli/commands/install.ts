import { type Command, Option } from "commander";
import { installScript } from "../../catalog/install";
import type { PublicationConsent } from "../../catalog/publications";
import { type CatalogStatus, catalogRefusal, catalogStatus } from "../../catalog/status";
import { databaseUrl, type GlobalOptions } from "../options/global";
import { section } from "../output/format";
import { printJson, printResult } from "../output/print";
import { withProgress } from "../output/progress";
import { withDatabase } from "../with-database";

interface InstallOptions extends GlobalOptions, PublicationConsent {
  sql?: boolean;
}

export function allowPublicationOption(): Option {
  return new Option(
    "--allow-publication",
    "go ahead although a FOR ALL TABLES publication will export Tidemark's tables",
  );
}

function describeInstall({ state, knownVersion }: CatalogStatus): string {
  if (state === "current") return `The catalog is up to date (version ${knownVersion}).`;
  return state === "missing"
    ? `Installed the catalog (version ${knownVersion}) in schema tidemark.`
    : `Migrated the catalog to this build (version ${knownVersion}).`;
}

function printScript({ json }: GlobalOptions, fromVersion: number): void {
  const purpose = fromVersion
    ? `Migrates Tidemark's catalog from version ${fromVersion}`
    : "Installs Tidemark's catalog";
  const script = `-- ${purpose}. Run it as the role that owns the tables.\nBEGIN;\n\n${installScript(fromVersion)}\n\nCOMMIT;\n`;
  if (json) printJson({ fromVersion, sql: script });
  else process.stdout.write(script);
}

async function install(options: InstallOptions): Promise<void> {
  if (options.sql && !databaseUrl(options)) return printScript(options, 0);
  await withDatabase(options, async (db) => {
    if (options.sql) {
      const { state, version } = await catalogStatus(db);
      if (state === "newer") throw catalogRefusal(state);
      return printScript(options, version);
    }
    const { upgrade } = await import("../../upgrade/upgrade");
    const { before, ...views } = await withProgress("Installing", () => upgrade(db, options));
    const result = {
      changed: before.state !== "current",
      previousState: before.state,
      version: before.knownVersion,
      ...views,
    };
    printResult(options, result, [
      describeInstall(before),
      ...section("Compiled again; their next refresh is complete:", views.recompiled),
      ...section("Recovered from the restored schema, and refreshed:", views.recovered),
      ...section(
        "Could not be renewed:",
        views.failed.map(({ name, error }) => `${name}: ${error.message}`),
      ),
    ]);
    if (views.failed.length > 0) process.exitCode = 1;
  });
}

export function addInstall(program: Command): void {
  program
    .command("install")
    .description("create or migrate the catalog, in schema tidemark")
    .option("--sql", "print the script instead of running it")
    .addOption(allowPublicationOption().conflicts("sql"))
    .action((_, command: Command) => install(command.optsWithGlobals()));
}
