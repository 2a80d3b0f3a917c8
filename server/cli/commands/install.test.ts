import { beforeAll, expect, it } from "vitest";
import { catalogStatus } from "../../catalog/status";
import { testDatabase } from "../../testing/database";
import { BUILD_TIMEOUT_MS, build, cliOn, start } from "../testing/cli";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

it("installs once, and then finds nothing to do", async () => {
  const { url, db } = await testDatabase({ installed: false });
  expect(await cliOn(url)("install")).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^Installed/),
    stderr: "",
  });
  expect((await catalogStatus(db)).state).toBe("current");
  expect(JSON.parse((await cliOn(url)("install", "--yes", "--json")).stdout)).toMatchObject({
    changed: false,
  });
});

it("prints a working script with no database at hand", async () => {
  const { run, db } = await testDatabase({ installed: false });
  await run((await start(["install", "--sql"]).finished).stdout);
  expect((await catalogStatus(db)).state).toBe("current");
});

it("prints the migration that a database needs, without running it", async () => {
  const { url, run, db } = await testDatabase();
  await run("UPDATE tidemark.settings SET routines_hash = 'older'");
  const { stdout } = await cliOn(url)("install", "--sql");
  expect((await catalogStatus(db)).state).toBe("outdated");
  await run(stdout);
  expect((await catalogStatus(db)).state).toBe("current");
});

it("stops under a FOR ALL TABLES publication until allowed", async () => {
  const { url, session, db } = await testDatabase({ installed: false });
  await session("postgres")("CREATE PUBLICATION everything FOR ALL TABLES");
  expect(await cliOn(url)("install", "--yes")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--allow-publication"),
  });
  expect((await catalogStatus(db)).state).toBe("missing");
  expect((await cliOn(url)("install", "--allow-publication")).status).toBe(0);
});
