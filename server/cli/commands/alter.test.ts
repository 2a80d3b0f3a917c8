import { beforeAll, describe, expect, it } from "vitest";
import { BIN, BUILD_TIMEOUT_MS, build, onTerminal } from "../testing/cli";
import { salesDatabase } from "../testing/sales";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

const SETTINGS = "SELECT refresh_method, target_lag::text, retention_period FROM tidemark.views";

describe("alter", () => {
  it("changes only the settings named", async () => {
    const { cli, run } = await salesDatabase("totals");
    await cli("alter", "totals", "--refresh", "fast", "--target-lag", "2 min", "--retention", "-1");
    expect(await run(SETTINGS)).toEqual([
      { refresh_method: "fast", target_lag: "00:02:00", retention_period: -1 },
    ]);
    const { stdout } = await cli("alter", "totals", "--on-demand", "--json");
    expect(JSON.parse(stdout)).toMatchObject({
      refreshMethod: "fast",
      targetLagSeconds: null,
      retentionPeriod: -1,
    });
  });

  it("turns real-time reads on and off, and says when every read would run the query", async () => {
    const { cli, run, value } = await salesDatabase("totals");
    await run("INSERT INTO sales VALUES ('west', 8)");
    expect((await cli("alter", "totals", "--real-time")).stdout).toMatch(/totals +force, real-time +stale/);
    expect(await value("SELECT count(*) FROM totals")).toBe(3);
    await cli("alter", "totals", "--no-real-time");
    expect(await value("SELECT count(*) FROM totals")).toBe(2);
    const { stdout } = await cli("create", "drawn", "--real-time", "--query", "SELECT random() FROM sales");
    expect(stdout).toContain("public.drawn is real-time and has no fast plan");
    expect(await run("SELECT name, state_reason FROM tidemark.views WHERE real_time")).toEqual([
      { name: "public.drawn", state_reason: expect.stringContaining("every read runs its whole query") },
    ]);
  });

  it("changes nothing when one setting is refused", async () => {
    const { cli, run } = await salesDatabase("totals");
    const before = await run(SETTINGS);
    expect((await cli("alter", "totals", "--target-lag", "1h", "--retention", "0")).stderr).toContain(
      "1 to 365000",
    );
    expect((await cli("alter", "totals", "--target-lag", "soon", "--retention", "7")).status).toBe(1);
    expect(await run(SETTINGS)).toEqual(before);
  });

  it("needs consent for a retention period that would delete history, which maintain then deletes", async () => {
    const { cli, run, value } = await salesDatabase("totals");
    await run("UPDATE tidemark.refresh_stats SET started_at = now() - interval '10 days'");
    expect((await cli("alter", "totals", "--retention", "7")).stderr).toContain("delete 1 refresh record of");
    expect(await value("SELECT retention_period FROM tidemark.views")).toBe(31);
    expect((await cli("alter", "totals", "--retention", "7", "--yes")).status).toBe(0);
    const { status, stdout } = await cli("maintain");
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /log_purge +1 +success.*\nstatistics_retention +1 +success.* 1\nlog_maintenance +1 +success.*\n$/,
    );
    expect(await value("SELECT count(*) FROM tidemark.refresh_stats")).toBe(0);
  });
});

describe("drop", () => {
  it("shows its effect and refuses without a terminal, unless given --yes", async () => {
    const { cli, value } = await salesDatabase("totals");
    const refusal = expect.stringMatching(/log of public\.sales will be dropped.*--yes/s);
    expect(await cli("drop", "totals")).toMatchObject({ status: 1, stderr: refusal });
    expect(await value("SELECT count(*) FROM totals")).toBe(2);
    const { stdout } = await cli("drop", "totals", "--yes", "--json");
    expect(JSON.parse(stdout)).toEqual({
      name: "public.totals",
      keepsView: false,
      droppedLogs: ["public.sales"],
    });
    expect(await value("SELECT to_regclass('totals')")).toBeNull();
  });

  it.runIf(process.platform === "linux").each([
    { answer: "y", status: 0, views: 0 },
    { answer: "\r", status: 1, views: 1 },
    { answer: "\u0003", status: 1, views: 1 },
  ])("asks on a terminal, and follows the answer $answer", async ({ answer, status, views }) => {
    const { url, value } = await salesDatabase("totals");
    const running = onTerminal([BIN, "drop", "totals"], { DATABASE_URL: url });
    await running.prints(/will be dropped.*Drop public\.totals\?/s);
    running.child.stdin.write(answer);
    expect((await running.finished).status).toBe(status);
    expect(await value("SELECT count(*) FROM tidemark.views")).toBe(views);
  });
});
