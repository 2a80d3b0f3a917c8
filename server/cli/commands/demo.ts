import { createHash } from "node:crypto";
import { homedir } from "node:os";
import path from "node:path";
import type { Command } from "commander";
import { readConfig } from "../../config";
import { packageRoot } from "../../paths";
import { givenPublicUrl, PUBLIC_URL_OPTION } from "../options/configuration";
import { type ListenOptions, listenAddress, withListenOptions } from "../options/listen";
import { printResult } from "../output/print";
import { usageError } from "../output/problem";
import { stopSignal } from "../stop-signal";

interface DemoOptions extends ListenOptions {
  dataDir?: string;
  publicUrl?: string;
}

/** Under root the server runs as nobody, who often cannot enter the checkout. Each checkout has its own. */
function defaultFolder(): string {
  const checkout = path.resolve(packageRoot);
  // An installed package may be read-only, and npm replaces its folder.
  const parent = checkout.split(path.sep).includes("node_modules") ? homedir() : checkout;
  if (process.getuid?.() !== 0) return path.join(parent, ".tidemark", "demo");
  return `/var/lib/tidemark-demo-${createHash("sha256").update(checkout).digest("hex").slice(0, 8)}`;
}

async function demo(options: DemoOptions): Promise<void> {
  if (options.url) {
    throw usageError(
      "The demo runs its own database, so it takes no --url.",
      "Use `tidemark serve` for yours.",
    );
  }
  const address = listenAddress(options);
  const folder = path.resolve(options.dataDir || readConfig().demoFolder || defaultFolder());
  const signal = stopSignal();
  const [{ runDemo }, { createLogger }] = await Promise.all([
    import("../../demo/run"),
    import("../output/logger"),
  ]);
  await runDemo({
    folder,
    address,
    publicUrl: await givenPublicUrl(options),
    logger: createLogger(options),
    signal,
    onReady: ({ signInUrl, databaseUrl }) =>
      printResult(options, { signInUrl, databaseUrl, dataDir: folder }, [
        `The demo shop is running, with its data in ${folder}. Ctrl-C stops it.`,
        "To try psql or the command line on it, in another terminal:",
        `  export DATABASE_URL=${databaseUrl}`,
        '  psql "$DATABASE_URL"',
        `  "${path.resolve(packageRoot, "server/cli/tidemark.mjs")}" status`,
        `Sign in at ${signInUrl}`,
      ]),
  });
  // The dashboard's bundle has a connection pool of its own, which would keep the process alive.
  process.exit();
}

export function addDemo(program: Command): void {
  withListenOptions(program.command("demo"))
    .description("serve a sample shop under live writes, on a private PostgreSQL")
    .option(
      "--data-dir <folder>",
      "where the demo keeps its data (default: TIDEMARK_DEMO_DIR, then a folder of its own)",
    )
    .option(...PUBLIC_URL_OPTION)
    .action((_, command: Command) => demo(command.optsWithGlobals()));
}
