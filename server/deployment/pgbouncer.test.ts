import { beforeAll, expect, test } from "vitest";
import { BUILD_TIMEOUT_MS, build, cliOn, PATIENTLY, start } from "../cli/testing/cli";
import { testDatabase } from "../testing/database";
import { throughPgBouncer } from "../testing/pgbouncer";
import { everyKindOfWrite, SALES, SHOP, shop } from "../testing/shop";
import { differenceQuery, expectEqualsQuery } from "../testing/views";

beforeAll(() => build("all"), BUILD_TIMEOUT_MS);

test("the command line works through PgBouncer in transaction mode", async () => {
  const { url, run, value } = await testDatabase({ installed: false });
  await run(SHOP);
  const cli = cliOn(await throughPgBouncer(url));
  const succeed = async (...args) => {
    const { status, stdout, stderr } = await cli(...args, "--json", "--yes");
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  await succeed("install");
  await succeed("create", "sales", "--query", SALES, "--refresh", "fast");
  await run(everyKindOfWrite());
  expect(await succeed("refresh", "sales", "--nested")).toMatch(/"method": ?"fast"/);
  await expectEqualsQuery(run, "sales", SALES);
  await succeed("purge");
  expect(await value("SELECT sum(row_count)::int FROM tidemark.logs")).toBe(0);
  await Promise.all([succeed("verify", "sales"), succeed("doctor"), succeed("maintain")]);
  await succeed("drop", "sales");
});

test("serve refreshes, purges and answers through PgBouncer in transaction mode", async () => {
  const { url, run, value } = await shop({ targetLag: "1s" });
  await run(everyKindOfWrite());
  await run("SELECT tidemark.refresh('sales')");
  const running = start(["serve", "--json"], { DATABASE_URL: await throughPgBouncer(url) });
  const signInUrl = await running.prints(/http:\/\/127\.0\.0\.1:\d+\/sign-in\?token=\w+/);
  await expect.poll(() => value("SELECT sum(last_purge_rows)::int FROM tidemark.logs"), PATIENTLY).toBe(7);
  await run(everyKindOfWrite());
  await expect.poll(() => run(differenceQuery("sales", SALES)), PATIENTLY).toEqual([]);

  const authorization = `Bearer ${new URL(signInUrl).searchParams.get("token")}`;
  const metrics = await fetch(new URL("/metrics", signInUrl), { headers: { authorization } });
  expect(await metrics.text()).toContain("public.sales");
  expect(await running.interrupt()).toMatchObject({
    status: 0,
    stderr: expect.not.stringMatching(/error|warn/i),
  });
});
