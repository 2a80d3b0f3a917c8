import { defineConfig } from "@playwright/test";
import base from "../playwright.config";

/** `npm run test:pgbench`. */
export default defineConfig({
  ...base,
  testDir: ".",
  testMatch: "pgbench.long.ts",
  globalSetup: "./support/build.ts",
  timeout: 900_000,
  expect: { timeout: 120_000 },
  use: { ...base.use, actionTimeout: 120_000 },
});
