import { expect, test } from "vitest";
import { cookieName, isSameOrigin } from "./origin";
import { bearerToken, isToken } from "./token";

test("only the whole token matches, and nothing does when none is configured", () => {
  expect(isToken("sécret", "sécret")).toBe(true);
  for (const offered of ["", "sécre", "sécret!", "Sécret"]) expect(isToken(offered, "sécret")).toBe(false);
  for (const token of [undefined, ""]) expect(isToken("", token)).toBe(false);
});

test("a proxy's own Basic credentials are not taken for a bearer token", () => {
  expect(bearerToken(new Headers({ authorization: "bearer abc" }))).toBe("abc");
  expect(bearerToken(new Headers({ authorization: "Basic abc" }))).toBeUndefined();
});

test.each([
  [{ host: "db.test:4000", origin: "http://db.test:4000" }, true],
  [{ host: "127.0.0.1:4000", "x-forwarded-host": "db.test, inner.test", origin: "https://db.test" }, true],
  [{ host: "db.test:4000", origin: "http://db.test:4001" }, false],
  [{ host: "db.test:4000", origin: "null" }, false],
  [{ host: "db.test:4000" }, false],
])("headers %j are of the same origin: %s", (headers, expected) => {
  expect(isSameOrigin(new Headers(headers as Record<string, string>))).toBe(expected);
});

test("each port of a host has a cookie of its own", () => {
  const names = ["db.test", "db.test:4000", "[::1]:4001"].map((host) => cookieName(new Headers({ host })));
  expect(names).toEqual(["tidemark_session", "tidemark_4000", "tidemark_4001"]);
});
