import { describe, expect, it, onTestFinished, vi } from "vitest";
import { describeError } from "../errors";
import { connect } from "./connect";

// A pool opens nothing until its first statement, and these tests send none.
function parse(url: string): object {
  try {
    const { host, port, user, pass, database } = connect(url).$client.options;
    return { host, port, user, pass, database };
  } catch (error) {
    return describeError(error);
  }
}

describe("a connection URL", () => {
  it.each([
    "postgres://dba:hunter2#/@db.invalid:6000/shop",
    "postgres://dba:hunter2/x@db.invalid/shop",
    "postgres://dba:hunter2?x@db.invalid/shop",
    "postgres://dba:123/hunter2@db.invalid/shop",
    "postgres://dba:x@hunter2/y@db.invalid/shop",
    "postgres://dba:hunter2",
    "postgres://dba:hunter2/shop",
    "postgres://dba:hunter2%40db.invalid/shop",
    "postgres://dba%3Ahunter2%40db.invalid/shop",
    "postgres://dba@db.invalid:hunter2/shop",
    "postgres://dba:hunter2@db.invalid:65536/shop",
    "postgres://db.invalid password=hunter2",
    "postgres:///dba:hunter2@db.invalid/shop",
    "postgres:/dba:hunter2@db.invalid/shop",
    "dba:hunter2@db.invalid/shop",
    "host=db.invalid password=hunter2",
    "mysql://dba:hunter2@db.invalid/shop",
    '"postgres://dba:hunter2@db.invalid/shop"',
    "postgres://dba:hunter2@db.invalid/shop?target_session_attrs=hunter2",
    "hunter2",
    " ",
  ])("is refused, unquoted, when it is %j", (url) => {
    const problem = parse(url);
    expect(problem).toMatchObject({ code: "invalid_url", hint: expect.stringContaining("postgres://") });
    expect(JSON.stringify(problem)).not.toContain("hunter2");
  });

  it.each([
    [
      "postgres://dba:pw@db.invalid:6000/shop",
      { host: ["db.invalid"], port: [6000], user: "dba", pass: "pw" },
    ],
    [" postgresql://dba@db.invalid/shop\r\n", { host: ["db.invalid"], database: "shop" }],
    ["postgres://dba:a%2Fb%3Fc%40d@db.invalid/shop", { host: ["db.invalid"], pass: "a/b?c@d" }],
    [
      "postgres://dba@corp:a@b#c:d@db.invalid/shop",
      { host: ["db.invalid"], user: "dba@corp", pass: "a@b#c:d" },
    ],
    ["postgres://a.invalid:1,b.invalid:2/shop", { host: ["a.invalid", "b.invalid"], port: [1, 2] }],
    ["postgres://[2001:db8::1]:6000/shop", { host: ["2001:db8::1"], port: [6000] }],
    ["postgres://%2Fno%2Fsuch/shop", { host: ["/no/such"] }],
    ["postgres:///shop?host=/no/such&user=dba%40corp", { host: ["/no/such"], user: "dba@corp" }],
  ])("is read as written when it is %j", (url, expected) => {
    expect(parse(url)).toMatchObject(expected);
  });
});

it.each([
  ["", "", "prefer"],
  ["?sslmode=disable", "", false],
  ["?sslmode=verify-full", "", "verify-full"],
  ["?sslrootcert=system", "", "verify-full"],
  ["", "verify-full", "verify-full"],
])("prefers TLS unless a mode is chosen: %j with PGSSLMODE=%s", (query, variable, mode) => {
  vi.stubEnv("PGSSLMODE", variable);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(connect(`postgres://db.invalid/shop${query}`).$client.options.ssl).toBe(mode);
});

it("gives a test that names no server a port other than the default", () => {
  const { host, port } = connect().$client.options;
  expect(host).toEqual(["127.0.0.1"]);
  expect(port).not.toEqual([5432]);
});
