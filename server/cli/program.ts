import { Command } from "commander";
import manifest from "../../package.json";
import { addInstall } from "./commands/install";
import { addServe } from "./commands/serve";
import { parseUrl } from "./options";

export function createProgram(): Command {
  const program = new Command("tidemark")
    .description(manifest.description)
    .version(manifest.version)
    .option("--url <url>", "the database (default: DATABASE_URL, then libpq's PG* variables)", parseUrl)
    .option("--json", "print the result, or the error, as JSON")
    .configureHelp({ showGlobalOptions: true })
    // Usage errors are printed with all other errors, so that they follow --json and hide passwords.
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const add of [addInstall, addServe]) add(program);
  return program;
}
