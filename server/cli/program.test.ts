import { beforeAll, describe, expect, it } from "vitest";
import { closedPort } from "../testing/closed-port";
import { testDatabase } from "../testing/database";
import { createProgram } from "./program";
import { BIN, BUILD_TIMEOUT_MS, build, cliOn, onTerminal, start } from "./testing/cli";
import { salesDatabase } from "./testing/sales";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

const unreachable = `postgres://dba:hunter2@127.0.0.1:${closedPort}/shop`;
const offline = cliOn(unreachable);

describe("usage", () => {
  it("has help for every command, which needs no database", async () => {
    const { status, stdout } = await offline("create", "--help");
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining("--target-lag") });
    for (const command of createProgram().commands) {
      expect(command.description()).not.toBe("");
      expect(command.helpInformation()).toMatch(
        new RegExp(`^Usage: tidemark ${command.name()}.*--url.*--json`, "s"),
      );
    }
  });

  it.each([
    [[], /Name a command/],
    [["refersh", "v"], /Did you mean refresh/],
    [["refresh"], /No view is named/],
    [["drop"], /missing required argument/],
    [["refresh", "v", "--method", "quick"], /fast, force, complete/],
    [["create", "v"], /--query or --file/],
    [["create", "v", "--query", "SELECT 1", "--file", "v.sql"], /cannot be used with/],
    [["create", "v", "--query", "SELECT 1", "--log", "binary"], /commit-scn/],
    [["alter", "v"], /nothing to change/],
    [["alter", "v", "--on-demand", "--target-lag", "5s"], /cannot be used with/],
    [["explain"], /name or a query/],
    [["explain", "v", "--query", "SELECT 1"], /name or a query/],
    [["status", "--url", ""], /empty/],
    [["serve", "--port", "http"], /not a port/],
    [["serve", "--port", "0", "--host", ""], /--host is empty/],
    [["demo", "--url", unreachable], /tidemark serve/],
  ])("exits 2 on %j", async (args, message) => {
    expect(await offline(...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
  });

  it("reports wrong usage as JSON when asked", async () => {
    const { status, stdout, stderr } = await offline("status", "--frobnicate", "--json");
    expect({ status, stderr }).toEqual({ status: 2, stderr: "" });
    expect(JSON.parse(stdout).error).toMatchObject({
      code: "usage",
      message: "unknown option '--frobnicate'",
    });
  });
});

describe("connecting", () => {
  it("takes --url and --json on either side of the command, ahead of DATABASE_URL", async () => {
    const { url } = await testDatabase();
    for (const args of [
      ["--url", url, "--json", "status"],
      ["status", "--url", url, "--json"],
    ]) {
      expect(JSON.parse((await offline(...args)).stdout)).toMatchObject({ views: [], logs: [] });
    }
  });

  it("falls back on the PG* variables", async () => {
    const { port, username, password, pathname } = new URL((await testDatabase()).url);
    const env = { PGPORT: port, PGUSER: username, PGPASSWORD: password, PGDATABASE: pathname.slice(1) };
    expect((await start(["status"], env).finished).stdout).toContain("There are no views");
  });

  it("gives one message and its fix for an unreachable database", async () => {
    const { status, stderr } = await offline("status");
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /^error: Cannot reach the database.*\nhint: Check that PostgreSQL is running.*\n$/,
    );
    expect(JSON.parse((await offline("status", "--json")).stdout).error.code).toBe("database_unreachable");
  });

  it("never prints a password, wherever the URL was typed", async () => {
    const wrongPassword = Object.assign(new URL((await testDatabase()).url), { password: "hunter2" }).href;
    for (const args of [
      [unreachable],
      ["status", `--ulr=${unreachable}`],
      ["status", "--url", wrongPassword],
      // Malformed, and whichever part is taken for the host, it is the closed port.
      ["status", "--url", `postgres://127.0.0.1:${closedPort}/hunter2@127.0.0.1:${closedPort}/shop`],
      [`host=127.0.0.1 port=${closedPort} password=hunter2`],
      ["explain", "--file", unreachable],
      [`host=127.0.0.1 port=${closedPort} password = hunter2`],
      [`host=127.0.0.1 port=${closedPort} password='my \\' hunter2'`],
      [`owner:hunter2@127.0.0.1:${closedPort}/shop`],
      ["install", unreachable],
      ["install", "--url", unreachable, "password", "hunter2"],
    ]) {
      const { stderr } = await offline(...args);
      expect(stderr).toMatch(/^error: /);
      expect(stderr).not.toContain("hunter2");
    }
  });

  it("says to install first", async () => {
    const { status, stderr } = await cliOn((await testDatabase({ installed: false })).url)("status");
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("tidemark install") });
  });
});

describe("output", () => {
  it("keeps a name's control characters from the terminal, and exact in JSON", async () => {
    const { cli } = await salesDatabase('"red\u001b[31m"');
    const { stdout } = await cli("status");
    expect(stdout).toContain('public."red\\x1b[31m"');
    expect(stdout).not.toContain("\u001b");
    expect(JSON.parse((await cli("status", "--json")).stdout).views[0].name).toBe('public."red\u001b[31m"');
  });

  it("shows progress on a terminal of no width, and still ends", async () => {
    const { url } = await salesDatabase("totals");
    const { status, stdout } = await onTerminal([BIN, "verify", "totals"], { DATABASE_URL: url }, 0).finished;
    expect(stdout).toMatch(/Verifying totals.*equals its query/s);
    expect(status).toBe(0);
  });

  it("ends quietly when its reader leaves", async () => {
    const running = start(["install", "--sql"]);
    running.child.stdout.destroy();
    expect(await running.finished).toMatchObject({ status: 0, stderr: "" });
  });
});
