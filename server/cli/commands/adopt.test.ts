import { beforeAll, expect, test } from "vitest";
import { SOME_WRITES, schemaDump, TOTALS, withTotals } from "../../native/testing/estate";
import { expectEqualsQuery } from "../../testing/views";
import { BUILD_TIMEOUT_MS, build, cliOn } from "../testing/cli";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

test("a DBA assesses, schedules, adopts, ejects and uninstalls, and is asked before what could break callers", async () => {
  const database = await withTotals({ installed: false });
  const cli = cliOn(database.url);
  const before = await schemaDump(database);
  expect((await cli("assess")).stdout).toMatch(
    /1 of 1 materialized view could refresh fast.*public.orders +new/s,
  );
  await cli("install");
  expect((await cli("refresh", "totals")).stdout).toContain("refreshed concurrently");
  expect(await cli("adopt", "totals", "--replace")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Calls that must change"),
  });
  const { stdout } = await cli("adopt", "totals");
  expect(stdout).toMatch(/^Adopted public.totals, over tidemark.live_2_totals.*Warning: .*scheduler/is);
  await database.run(`${SOME_WRITES} REFRESH MATERIALIZED VIEW totals`);
  await expectEqualsQuery(database.run, "totals", TOTALS);

  expect(await cli("eject", "totals", "--yes")).toMatchObject({ status: 0 });
  expect((await cli("uninstall")).status).toBe(1);
  expect(JSON.parse((await cli("uninstall", "--yes", "--json")).stdout)).toMatchObject({ changed: true });
  expect(await schemaDump(database)).toBe(before);
});
