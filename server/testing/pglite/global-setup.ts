import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { TestProject } from "vitest/node";
import { installCatalog } from "../../catalog/install";
import { connect, disconnect } from "../../database/connect";
import { NO_DEFAULT_DATABASE } from "../closed-port";
import { newFolder } from "../cluster";
import { startPGlite } from "./server";

declare module "vitest" {
  interface ProvidedContext {
    /** The package to run. */
    pglite: string;
    /** The file that holds its data, with Tidemark installed. */
    pgliteDump: string;
  }
}

export default async function setup(project: TestProject): Promise<() => void> {
  delete process.env.DATABASE_URL;
  Object.assign(process.env, NO_DEFAULT_DATABASE);
  const { engine, url, stop } = await startPGlite(project.getProvidedContext().pglite);
  const db = connect(url);
  await installCatalog(db).finally(() => disconnect(db));
  const { rows } = await engine.query<{ version: string }>(
    "SELECT current_setting('server_version') AS version",
  );
  project.vitest.logger.log(`PostgreSQL ${rows[0]?.version}`);
  const folder = newFolder();
  const dump = path.join(folder, "data.tar");
  writeFileSync(dump, Buffer.from(await (await engine.dumpDataDir("none")).arrayBuffer()));
  await stop();
  project.provide("pgliteDump", dump);
  return () => rmSync(folder, { recursive: true });
}
