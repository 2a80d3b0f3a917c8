import { beforeAll, describe, expect, it } from "vitest";
import { closedPort } from "../testing/closed-port";
import { type TestDatabase, testDatabase } from "../testing/database";
import { BUILD_TIMEOUT_MS, build, cliOn } from "./testing/cli";
import { leftovers, salesDatabase, TOTALS } from "./testing/sales";

beforeAll(() => build("cli"), BUILD_TIMEOUT_MS);

/** Exit 1 with one message, whose cause and fix match these, and the database as it was. */
async function expectRefusal(database: TestDatabase, args: string[], cause: RegExp, fix: RegExp) {
  const before = await leftovers(database);
  const { status, stdout, stderr } = await cliOn(database.url)(...args);
  expect({ status, stdout, stderr }).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^error: .+\nhint: .+\n$/),
  });
  expect(stderr.split("\n", 2)).toEqual([expect.stringMatching(cause), expect.stringMatching(fix)]);
  expect(await leftovers(database)).toEqual(before);
}

describe("a bad query", () => {
  it.each([
    ["SELECT region\nFORM sales", /"sales" \(line 2, column 6\)/, /Correct the SQL/],
    ["SELECT * FROM sales; DROP TABLE sales", /2 statements/, /only the one SELECT/],
    ["DELETE FROM sales RETURNING *", /writes nothing/, /only the SELECT/],
    ["WITH gone AS (DELETE FROM sales RETURNING *) TABLE gone", /writes nothing/, /only the SELECT/],
    ["SELECT * INTO copy FROM sales", /writes nothing/, /only the SELECT/],
    ["SELECT * FROM sales, missing", /"missing" does not exist/, /spelling/],
    ["-- nothing yet", /empty/, /Give the SELECT/],
  ])("is refused by create and explain: %j", async (query, cause, fix) => {
    const database = await salesDatabase();
    await expectRefusal(database, ["create", "totals", "--query", query], cause, fix);
    await expectRefusal(database, ["explain", "--query", query], cause, fix);
  });

  it("leaves nothing when it fails only on the table's rows", async () => {
    const args = ["create", "shares", "--query", "SELECT 1 / (amount - 4) AS share FROM sales"];
    await expectRefusal(await salesDatabase(), args, /division by zero/, /Correct that value/);
  });
});

it.each([
  [["create", "other", "--query", TOTALS, "--target-lag", "soon"], /"soon" is not a target lag/, /30s/],
  [["create", "other", "--query", TOTALS, "--index", "missing"], /missing/, /region/],
  [["create", "other", "--file", "missing.sql"], /Cannot read missing\.sql/, /--file/],
  [["create", "totals", "--query", TOTALS], /already exists/, /another name/],
  [["alter", "totals", "--retention", "0"], /0 days is not a retention period/, /1 to 365000/],
  [["drop", "sales", "--yes"], /no Tidemark view named sales/, /tidemark status/],
  [["purge", "missing", "--yes"], /"missing" does not exist/, /spelling/],
])("refuses %j", async (args, cause, fix) => {
  await expectRefusal(await salesDatabase("totals"), args, cause, fix);
});

describe("missing rights", () => {
  it.each([
    ["SELECT", /theirs belongs to postgres/, /method FORCE/],
    ["TRIGGER", /permission denied for table theirs/, /grant you the missing right/],
  ])("on a table that grants only %s", async (right, cause, fix) => {
    const database = await salesDatabase();
    await database.session("postgres")(`CREATE TABLE theirs (region text); GRANT ${right} ON theirs TO dba`);
    const query = "SELECT region FROM sales JOIN theirs USING (region)";
    await expectRefusal(
      database,
      ["create", "both_sides", "--query", query, "--refresh", "fast"],
      cause,
      fix,
    );
  });

  it("to install", async () => {
    const database = await testDatabase({ installed: false });
    const args = ["install", "--url", database.urlFor(await database.createRole())];
    await expectRefusal(database, args, /may not create the tidemark schema/, /GRANT CREATE ON DATABASE/);
  });

  it("on the catalog", async () => {
    const database = await salesDatabase("totals");
    const args = ["drop", "totals", "--yes", "--url", database.urlFor(await database.createRole())];
    await expectRefusal(database, args, /belongs to role dba/, /Connect as dba/);
  });
});

describe("a connection that fails", () => {
  it.each([
    [{ port: closedPort }, /Cannot reach the database.*ECONNREFUSED/, /PostgreSQL is running/],
    [{ password: "wrong" }, /password authentication failed/, /password in the connection URL/],
    [{ pathname: "missing" }, /database "missing" does not exist/, /database name/],
    [{ search: "sslmode=require" }, /does not support SSL/, /sslmode/],
    [{ search: "sslrootcert=missing.pem" }, /certificate .* cannot be read/, /sslrootcert/],
    [{ search: "schema=public" }, /parameter "schema"/, /connection URL/],
  ])("with %j", async (change, cause, fix) => {
    const database = await testDatabase({ installed: false });
    const url = Object.assign(new URL(database.url), change).href;
    await expectRefusal(database, ["install", "--url", url], cause, fix);
  });
});
