import { expect, test } from "vitest";
import { isSameOrigin, localPath } from "./origin";
import { bearerToken, findToken } from "./token";

test("only a whole token matches, and nothing does when none is configured", () => {
  const tokens = [{ name: "reports", role: "viewer", token: "sécret" }];
  expect(findToken(" sécret\n", tokens)).toBe(tokens[0]);
  for (const offered of ["", "sécre", "sécret!", "Sécret"])
    expect(findToken(offered, tokens)).toBeUndefined();
  expect(findToken("", [])).toBeUndefined();
});

test("a proxy's own Basic credentials are not taken for a bearer token", () => {
  expect(bearerToken(new Headers({ authorization: "bearer abc" }))).toBe("abc");
  expect(bearerToken(new Headers({ authorization: "Basic abc" }))).toBeUndefined();
});

const proxied = {
  host: "127.0.0.1:4000",
  "x-forwarded-host": "db.test, inner.test",
  "x-forwarded-proto": "https",
};

test.each([
  [{ host: "db.test:4000", origin: "http://db.test:4000" }, true],
  [{ ...proxied, origin: "https://db.test" }, true],
  [{ ...proxied, origin: "http://db.test" }, false],
  [{ host: "db.test:4000", origin: "http://db.test:4001" }, false],
  [{ host: "db.test:4000", origin: "null" }, false],
  [{ host: "db.test:4000" }, false],
])("headers %j are of the same origin: %s", (headers, expected) => {
  expect(isSameOrigin(new Headers(headers))).toBe(expected);
});

test("signing in leads back to a page of the dashboard, and nowhere else", () => {
  expect(localPath("/views/7?db=shop")).toBe("/views/7?db=shop");
  for (const wanted of [
    null,
    "",
    "https://a.test/x",
    "//a.test",
    "/\\a.test",
    "/.//a.test",
    "/sign-in?token=x",
  ]) {
    expect(localPath(wanted)).toBe("/");
  }
});
