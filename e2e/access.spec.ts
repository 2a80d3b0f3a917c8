import type { APIRequestContext } from "@playwright/test";
import { READS } from "../server/catalog/reads/registry";
import { expect, test } from "./support/fixtures";
import { startProgram, startServe } from "./support/server";
import { button, signIn } from "./support/steps";
import { callActions, manifest, toPath } from "./support/team";

/** All else must refuse a stranger. The lists below come from the build, so nothing new is missed. */
const OPEN = [
  "/healthz",
  "/sign-in",
  "/sign-in/link",
  "/sign-in/oidc",
  "/sign-in/oidc/callback",
  "/icon.svg",
  "/_not-found",
  "/_global-error",
];

function guardedPaths(kind: "page" | "route"): string[] {
  return Object.keys(manifest("app-paths-manifest"))
    .filter((entry) => entry.endsWith(`/${kind}`))
    .map(toPath)
    .filter((pathname) => !OPEN.includes(pathname))
    .flatMap((pathname) =>
      pathname === "/api/[read]" ? Object.keys(READS).map((name) => `/api/${name}`) : pathname,
    );
}

async function expectAllRefused(
  request: APIRequestContext,
  origin: string,
  headers: Record<string, string>,
): Promise<void> {
  // Wrong tokens soon use up their address's attempts.
  const refusal = headers.Authorization ? /not_signed_in|too_many_attempts/ : /not_signed_in/;
  for (const pathname of guardedPaths("route")) {
    const response = await request.get(origin + pathname, { headers });
    expect([401, 429], pathname).toContain(response.status());
    expect((await response.json()).problem.code).toMatch(refusal);
    for (const method of ["POST", "PUT", "PATCH", "DELETE"]) {
      expect([401, 405]).toContain((await request.fetch(origin + pathname, { method, headers })).status());
    }
  }
  for (const pathname of guardedPaths("page")) {
    expect((await request.get(origin + pathname, { headers })).url().split("?")[0]).toBe(`${origin}/sign-in`);
  }
  for (const answer of Object.values(await callActions(request, origin, { ...headers, Origin: origin }))) {
    expect(answer).toMatch(refusal);
  }
}

test("every page, handler and action refuses a request without the token", async ({ request, server }) => {
  const { origin } = server;
  expect(guardedPaths("page")).toContain("/retention");
  expect(guardedPaths("route")).toContain("/api/views");
  await expectAllRefused(request, origin, {});
  await expectAllRefused(request, origin, { Authorization: "Bearer mistyped" });
  await expectAllRefused(request, origin, { Cookie: `tidemark_session${new URL(origin).port}=garbled` });

  const health = await request.get(`${origin}/healthz`);
  expect([health.status(), await health.text()]).toEqual([200, "ok\n"]);
  expect((await request.get(`${origin}/sign-in`)).headers()).toMatchObject({
    "x-frame-options": "DENY",
    "content-security-policy": expect.stringMatching(
      /script-src 'self' 'nonce-[^']+';.*frame-ancestors 'none'/,
    ),
  });
});

test("the app refuses everything when no token is configured", async ({ request, database }) => {
  const bare = await startProgram(
    ["node_modules/next/dist/bin/next", "start", "-H", "127.0.0.1", "-p", "0"],
    database.url,
  );
  try {
    for (const token of ["", "undefined"]) {
      expect((await request.get(`${bare.origin}/sign-in?token=${token}`)).url()).not.toBe(`${bare.origin}/`);
      await expectAllRefused(request, bare.origin, { Authorization: `Bearer ${token}` });
    }
  } finally {
    await bare.stop();
  }
});

test("a bearer token works, and a cookie acts only from the dashboard's own pages", async ({
  request,
  server,
  cluster,
}) => {
  const { origin } = server;
  const headers = { Authorization: `Bearer ${new URL(server.url).searchParams.get("token")}` };
  const get = async (pathname: string): Promise<number> =>
    (await request.get(origin + pathname, { headers })).status();
  expect(await (await request.get(`${origin}/api/views`, { headers })).json()).toMatchObject({
    data: { total: 0 },
  });
  expect([await get("/api/view?id=x"), await get("/api/view?id=9"), await get("/api/constructor")]).toEqual([
    400, 404, 404,
  ]);
  for (const pathname of [...guardedPaths("page"), ...guardedPaths("route")]) {
    expect(await (await request.get(origin + pathname, { headers })).text()).not.toContain(cluster.password);
  }

  await request.get(server.url);
  expect((await request.get(`${origin}/api/views`)).status()).toBe(200);
  for (const answer of Object.values(await callActions(request, origin, {})))
    expect(answer).toContain('"code":"wrong_origin"');
  for (const answer of Object.values(await callActions(request, origin, { Origin: "null" })))
    expect(answer).not.toContain('"data"');
});

test("the token can be pasted, leaves the URL, and signs in to its own server alone", async ({
  page,
  server,
  database,
}) => {
  const other = await startServe(database.url);
  try {
    await page.goto(server.origin);
    for (const { url } of [other, server]) {
      await page.getByLabel("Token").fill(new URL(url).searchParams.get("token") ?? "");
      await button(page, "Sign in").click();
      if (url === other.url) await expect(page.getByText("That is not this server's token.")).toBeVisible();
    }
    await expect(page).toHaveURL(`${server.origin}/`);
    await signIn(page, other.url);
    await expect(page).toHaveURL(`${other.origin}/`);
    expect(await page.evaluate(() => document.cookie)).toBe("");

    await page.goto(server.origin);
    await button(page, "Sign out").click();
    await expect(page).toHaveURL(`${server.origin}/sign-in`);
    await page.goto(server.origin);
    await expect(page).toHaveURL(`${server.origin}/sign-in`);
    await page.goto(other.origin);
    await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
  } finally {
    await other.stop();
  }
});
