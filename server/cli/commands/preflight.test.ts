import { beforeAll, expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { BUILD_TIMEOUT_MS, build, cliOn } from "../testing/cli";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

test("the statements that it prints are all that a role with no rights needs for a fast view", async () => {
  const { session, createRole, urlFor } = await testDatabase({ installed: false });
  const [role, other] = [await createRole(), await createRole()];
  const admin = session("postgres");
  await admin(`CREATE SCHEMA "Sales"; CREATE TABLE "Sales".orders (n int); CREATE TABLE "Sales"."a.b" (n int);
    ALTER TABLE "Sales".orders OWNER TO ${other}; ALTER ROLE ${role} NOINHERIT;
    REVOKE USAGE ON LANGUAGE plpgsql FROM PUBLIC; REVOKE EXECUTE ON FUNCTION pg_control_system FROM PUBLIC`);
  const cli = cliOn(urlFor(role));
  const args = ["preflight", '"Sales".orders', '"Sales"."a.b"'];

  const refused = await cli(...args);
  expect(refused.status).toBe(1);
  expect(refused.stdout).not.toContain("GRANT postgres");
  await admin(/administrator run.*\n([\s\S]*)\nOptional:/.exec(refused.stdout)[1]);

  expect(await cli(...args)).toMatchObject({ status: 0 });
  await cli("install");
  const query = 'SELECT count(*) FROM "Sales".orders JOIN "Sales"."a.b" USING (n)';
  expect(await cli("create", "v", "--refresh", "fast", "--query", query)).toMatchObject({
    status: 0,
    stderr: "",
  });
});

test("a stranger to the catalog is told whose role to join, and a missing table or schema fails", async () => {
  const { createRole, urlFor } = await testDatabase();
  const role = await createRole();
  const { stdout } = await cliOn(urlFor(role))("preflight", "nothing", "--schema", "nowhere", "--json");
  const { ready, fixes, checks } = JSON.parse(stdout);
  expect({ ready, fixes }).toEqual({ ready: false, fixes: [`GRANT dba TO ${role};`] });
  expect(checks.filter(({ status }) => status === "failed").map(({ subject }) => subject)).toEqual([
    "rights",
    "schema nowhere",
    "table nothing",
  ]);
});

test("tables that were not named are only advice, and a read-only session fails", async () => {
  const { url, name, session } = await testDatabase();
  const admin = session("postgres");
  await admin("CREATE TABLE theirs ()");
  expect(await cliOn(url)("preflight")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/tables +advised +dba may not add a log to public.theirs/),
  });
  await admin(`ALTER DATABASE ${name} SET default_transaction_read_only = on`);
  expect(await cliOn(url)("preflight")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("read-only"),
  });
});
