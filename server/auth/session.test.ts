import { sealData } from "iron-session";
import { afterEach, describe, expect, test, vi } from "vitest";
import { attempt, CLIENT_HEADER, FAILURES_ALLOWED } from "./attempts";
import { identityOf, mappedRole } from "./claims";
import { admitSession, endSession, oidcSession, openSession, tokenSession } from "./session";
import { sealingKey } from "./token";

const ops = { name: "ops", role: "operator", token: "the token of the operators" };
const dba = { name: "dba", role: "admin", token: "the token of the admins" };
const oidc = {
  issuer: "https://id.test",
  clientId: "tidemark",
  clientSecret: "the secret of the client",
  roleClaim: "groups",
  roles: { admin: ["dba"], viewer: ["staff"] },
};

const personOf = async ({ value }, settings) =>
  (await openSession(value, { tokens: [], ...settings }))?.person;

afterEach(() => void vi.useRealTimers());

describe("a token's session", () => {
  test("follows its role, and ends with that token alone", async () => {
    const cookie = await tokenSession(ops);
    expect(await personOf(cookie, { tokens: [dba, ops] })).toEqual({ name: "ops", role: "operator" });
    expect(await personOf(cookie, { tokens: [{ ...ops, role: "viewer" }] })).toEqual({
      name: "ops",
      role: "viewer",
    });
    expect(await personOf(cookie, { tokens: [dba] })).toBeUndefined();
    expect(
      await personOf(cookie, { tokens: [{ ...ops, token: "another token altogether" }] }),
    ).toBeUndefined();
  });

  test("cannot be relabelled as somebody else's", async () => {
    const settings = { tokens: [dba, ops], oidc };
    const label = async (token) => (await tokenSession(token)).value.split(":")[0];
    const claimed = { id: "1", name: "dba", grants: ["dba"] };
    const sealed = await sealData(claimed, { password: sealingKey("session", ops.token) });
    const as = (prefix) => personOf({ value: `${prefix}:${sealed}` }, settings);
    expect(await as(await label(ops))).toEqual({ name: "ops", role: "operator" });
    expect([await as(await label(dba)), await as("oidc")]).toEqual([undefined, undefined]);
  });

  test("is no way round the limit on guesses, and is not shut out by them", async () => {
    const headers = new Headers({ [CLIENT_HEADER]: "guesser" });
    const admit = (value) => admitSession(value, { tokens: [ops] }, headers);
    const issued = (await tokenSession(ops)).value;
    const sealedWith = async (guess, id) =>
      `${issued.split(":")[0]}:${await sealData({ id }, { password: sealingKey("session", guess) })}`;
    const fromBeforeRestart = await sealedWith(ops.token, "earlier");
    expect(await admit(fromBeforeRestart)).toBeDefined();
    for (let count = 0; count < FAILURES_ALLOWED; count++)
      await admit(await sealedWith(`guess ${count}`, "1"));
    expect(await admit(await sealedWith(ops.token, "guessed"))).toBeUndefined();
    for (const known of [issued, fromBeforeRestart]) expect(await admit(known)).toBeDefined();
  });

  test("ends at sign-out, and the same token's others do not", async () => {
    const [ended, other] = [await tokenSession(ops), await tokenSession(ops)];
    endSession(await openSession(ended.value, { tokens: [ops] }));
    expect(await personOf(ended, { tokens: [ops] })).toBeUndefined();
    expect(await personOf(other, { tokens: [ops] })).toBeDefined();
  });
});

describe("single sign-on", () => {
  test("a session follows the mapping, and lasts a working day", async () => {
    const cookie = await oidcSession(oidc, { name: "person", grants: ["dba", "staff"] });
    expect(await personOf(cookie, { oidc })).toEqual({ name: "person", role: "admin" });
    expect((await personOf(cookie, { oidc: { ...oidc, roles: { viewer: ["staff"] } } })).role).toBe("viewer");
    expect(await personOf(cookie, { oidc: { ...oidc, roles: { admin: ["others"] } } })).toBeUndefined();
    expect(await personOf(cookie, {})).toBeUndefined();
    vi.setSystemTime(Date.now() + 8.1 * 3_600_000);
    expect(await personOf(cookie, { oidc })).toBeUndefined();
  });

  test.each([
    ["groups", { groups: ["staff", "dba", "unmapped"] }, "admin"],
    ["groups", { groups: "staff" }, "viewer"],
    ["groups", { groups: "dba-alumni" }, undefined],
    ["groups", {}, undefined],
    ["realm_access.roles", { realm_access: { roles: ["dba"] } }, "admin"],
    ["https://id.test/roles", { "https://id.test/roles": ["dba"] }, "admin"],
    ["email", { email: "dba", email_verified: true }, "admin"],
    ["email", { email: "dba", email_verified: false }, undefined],
  ])("the claim %s of %j gives %s", (roleClaim, claims, role) => {
    expect(mappedRole(oidc, identityOf({ ...oidc, roleClaim }, { sub: "7", ...claims }).grants)).toBe(role);
  });

  test.each([
    [{ email: "a@id.test", preferred_username: "a" }, "a@id.test"],
    [{ email: "a@id.test", email_verified: false }, "7"],
    [{ preferred_username: "a\0\nb" }, "a  b"],
  ])("%j is named %s", (claims, name) => {
    expect(identityOf(oidc, { sub: "7", ...claims }).name).toBe(name);
  });
});

test("a client that fails too often is refused for a minute, and no other is", async () => {
  vi.useFakeTimers();
  const from = (client, found, way = "token") =>
    attempt(way, new Headers({ [CLIENT_HEADER]: client }), () => found);
  for (let count = 0; count < FAILURES_ALLOWED; count++) {
    // A success neither counts nor wipes the failures.
    expect([await from("a", "right"), await from("a", undefined)]).toEqual(["right", undefined]);
  }
  await expect(from("a", "right")).rejects.toMatchObject({ code: "too_many_attempts" });
  expect([await from("b", "right"), await from("a", "right", "oidc")]).toEqual(["right", "right"]);
  vi.advanceTimersByTime(60_000);
  expect(await from("a", "right")).toBe("right");
});

test("guesses sent all at once get no more answers than one after another", async () => {
  const headers = new Headers({ [CLIENT_HEADER]: "hasty" });
  const guesses = [...Array(30), "right"].map((found) => attempt("token", headers, () => found));
  const answered = (await Promise.allSettled(guesses)).filter(({ status }) => status === "fulfilled");
  expect(answered).toHaveLength(FAILURES_ALLOWED);
});
