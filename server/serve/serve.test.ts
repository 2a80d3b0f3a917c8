import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { planStart } from "../../scripts/start-plan.mjs";
import { installCatalog } from "../catalog/install";
import { catalogStatus } from "../catalog/status";
import { BUILD_TIMEOUT_MS, build, cliOn, onTerminal, PATIENTLY, start } from "../cli/testing/cli";
import { salesDatabase } from "../cli/testing/sales";
import { closedPort } from "../testing/closed-port";
import { testDatabase } from "../testing/database";
import { alterView } from "../views/alter";

beforeAll(() => build("all"), BUILD_TIMEOUT_MS);

const SIGN_IN_URL = /http:\/\/127\.0\.0\.1:\d+\/sign-in\?token=\w+/;

async function takenPort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

describe("serve", () => {
  it.each(["SIGINT", "SIGTERM"] as const)(
    "signs in, refreshes to a target lag, and stops on %s",
    async (signal) => {
      const { url, db, run, value } = await salesDatabase("totals");
      await alterView(db, "totals", { targetLag: "1s" });
      const running = start(["serve", "--url", url, "--json"], { PORT: "0" });
      const signIn = await fetch(await running.prints(SIGN_IN_URL), { redirect: "manual" });
      expect(signIn.headers.get("set-cookie")).toMatch(/HttpOnly/i);
      await run("INSERT INTO sales VALUES ('west', 1)");
      await expect.poll(() => value("SELECT count(*) FROM totals"), PATIENTLY).toBe(3);
      running.child.kill(signal);
      expect(JSON.parse((await running.finished).stdout)).toMatchObject({ catalog: "current" });
      expect(await running.finished).toMatchObject({
        status: 0,
        stderr: expect.not.stringMatching(/error|warn/i),
      });
    },
  );

  it("serves without installing, and starts maintenance once somebody has installed", async () => {
    const { url, db, value } = await testDatabase({ installed: false });
    const running = start(["serve", "--port", "0", "--offer-install"], {
      DATABASE_URL: url,
      TIDEMARK_TOKEN: "chosen_by_the_dba",
    });
    const signInUrl = await running.prints(/http\S+\/sign-in\S*/);
    expect(signInUrl).not.toContain("token");
    const signIn = await fetch(`${signInUrl}?token=chosen_by_the_dba`, { redirect: "manual" });
    expect(signIn.headers.has("set-cookie")).toBe(true);
    await running.prints(/not installed/);
    expect((await catalogStatus(db)).state).toBe("missing");
    await installCatalog(db);
    await expect.poll(() => value("SELECT count(*) FROM tidemark.rounds"), PATIENTLY).toBeGreaterThan(0);
  });

  it("writes nothing but JSON lines under --json, with the preflight's findings and Next's own errors", async () => {
    const { createRole, urlFor } = await testDatabase({ installed: false });
    const running = start(["serve", "--json"], { DATABASE_URL: urlFor(await createRole()) });
    const signIn = await fetch(await running.prints(SIGN_IN_URL), { redirect: "manual" });
    const headers = { cookie: signIn.headers.get("set-cookie").split(";")[0], "next-action": "0".repeat(42) };
    await fetch(new URL("/", signIn.url), { method: "POST", headers, body: "[]" });
    await running.prints(/Preflight/);
    running.child.kill("SIGTERM");
    const { stdout, stderr } = await running.finished;
    const records = (stdout + stderr)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(records).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          level: "warn",
          fixes: [expect.stringMatching(/^GRANT CREATE ON DATABASE/)],
        }),
        expect.objectContaining({ msg: expect.stringMatching(/Server Action/) }),
        { level: "info", time: expect.stringMatching(/^\d{4}-.*Z$/), msg: "Stopping" },
      ]),
    );
  });

  it("takes --yes as the answer to its offer", async () => {
    const { url, db } = await testDatabase({ installed: false });
    await start(["serve", "--offer-install", "--yes"], { DATABASE_URL: url }).prints(SIGN_IN_URL);
    expect((await catalogStatus(db)).state).toBe("current");
  });

  it("fails with one message when the database is unreachable", async () => {
    const result = await cliOn(`postgres://dba@127.0.0.1:${closedPort}/shop`)("serve", "--port", "0");
    expect(result).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/^error: Cannot reach.*\nhint: .*\n$/),
    });
  });

  it("fails with one message when the port is taken", async () => {
    const result = await cliOn((await testDatabase()).url)("serve", "--port", String(await takenPort()));
    expect(result).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/^error: Port .* in use.\nhint: .*\n$/),
    });
  });
});

describe("npm start", () => {
  it.runIf(process.platform === "linux").each([
    { answer: "y", state: "current" },
    { answer: "n", state: "missing" },
  ])("offers the install on a terminal, and serves after the answer $answer", async ({ answer, state }) => {
    const { url, db } = await testDatabase({ installed: false });
    const running = onTerminal([process.execPath, path.resolve("scripts/start.mjs"), "--port", "0"], {
      DATABASE_URL: url,
    });
    await running.prints(/Install Tidemark's catalog/);
    running.child.stdin.write(answer);
    await running.prints(SIGN_IN_URL);
    expect((await catalogStatus(db)).state).toBe(state);
    running.child.stdin.write("\u0003");
    expect((await running.finished).status).toBe(0);
  });

  it("runs the demo unless a database is named", async () => {
    expect(await planStart([], {}, closedPort)).toEqual(["demo"]);
    expect(await planStart([`--url=postgres://127.0.0.1:${closedPort}/shop`], {}, closedPort)).toContain(
      "serve",
    );
  });

  it("leaves the usual port when it is taken, but never a port that was asked for", async () => {
    const usual = await takenPort();
    expect(await planStart([], {}, usual)).toEqual(["demo", "--port", "0"]);
    expect(await planStart([], { PORT: String(usual) }, usual)).toEqual(["demo"]);
    expect(await planStart(["--port", String(usual)], {}, usual)).toEqual(["demo", "--port", String(usual)]);
  });
});
