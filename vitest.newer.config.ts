import { defineConfig } from "vitest/config";

const PGLITE_PACKAGES = { 17: "pglite-17", 18: "pglite-18", 19: "@electric-sql/pglite" };

/** The compiler's and the refresh's tests on newer versions of PostgreSQL, as PGlite builds them. */
export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: Object.entries(PGLITE_PACKAGES).map(([version, pglite]) => ({
      test: {
        name: `pg${version}`,
        provide: { pglite },
        include: [
          "server/compiler/**/*.test.ts",
          "server/views/{create,explain,verify}.test.ts",
          "server/views/{refresh,sources,real-time}/*.test.ts",
          "server/logs/capture/*.test.ts",
          "server/workloads/{applications,tpch}/*.test.ts",
        ],
        globalSetup: "server/testing/pglite/global-setup.ts",
        setupFiles: "server/testing/pglite/setup.ts",
        testTimeout: 300_000,
      },
    })),
  },
});
