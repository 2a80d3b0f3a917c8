import type { TestProject } from "vitest/node";
import { NO_DEFAULT_DATABASE } from "./closed-port";
import { startTestCluster } from "./cluster";

declare module "vitest" {
  interface ProvidedContext {
    superuserUrl: string;
    postgresBinaries: string;
  }
}

/** One throwaway server for the run. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  delete process.env.DATABASE_URL;
  Object.assign(process.env, NO_DEFAULT_DATABASE);
  const cluster = await startTestCluster({ max_connections: "200", max_prepared_transactions: "10" });
  project.provide("superuserUrl", cluster.url());
  project.provide("postgresBinaries", cluster.binaries);
  return cluster.remove;
}
