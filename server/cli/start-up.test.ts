import { cpSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { testDatabase } from "../testing/database";
import { BIN, BUILD_TIMEOUT_MS, build, launch, scratchFolder } from "./testing/cli";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

test("commands load no part of Next: they work in a copy that lacks it, where only serve fails", async () => {
  const copy = scratchFolder();
  for (const part of [
    "package.json",
    "dist",
    "drizzle",
    "server",
    "node_modules/libpg-query",
    "node_modules/@pgsql",
  ]) {
    cpSync(part, path.join(copy, part), { recursive: true });
  }
  const { url } = await testDatabase();
  const cli = (...args: string[]) =>
    launch([process.execPath, path.join(copy, "server/cli/tidemark.mjs"), ...args], { DATABASE_URL: url })
      .finished;
  for (const args of [["--help"], ["create", "v", "--query", "SELECT 1 AS one"], ["status"]]) {
    expect(await cli(...args)).toMatchObject({ status: 0, stderr: "" });
  }
  expect((await cli("serve")).stderr).toContain("The dashboard is not built.");
});

test("an older Node.js is refused before anything runs", async () => {
  const older = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "24.9.0" })`;
  expect(await launch([process.execPath, "--import", older, BIN, "--help"]).finished).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("Tidemark needs Node.js 26 or later, and this is 24.9.0."),
  });
});
