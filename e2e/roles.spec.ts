import { expect } from "./support/fixtures";
import { addOrders, createShop, differingRows, TOTALS } from "./support/shop";
import {
  button,
  createView,
  editRetention,
  openLog,
  openSection,
  openView,
  refreshView,
} from "./support/steps";
import { bearer, callActions, pasteToken, TOKENS, test, tokenOf } from "./support/team";

test("each role does its own work, in its own name, and is not offered the rest", async ({
  page,
  database,
  serveWith,
  cluster,
}) => {
  await createShop(database);
  await addOrders(database, 10);
  const server = await serveWith({ tokens: TOKENS });
  const signInAs = async (role: string): Promise<void> => {
    await pasteToken(page, tokenOf(role));
    await expect(page.getByRole("banner")).toContainText(`${role} team`);
  };

  await test.step("a viewer reads", async () => {
    await page.goto(`${server.origin}/views/1`);
    await signInAs("viewer");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("public.totals");
    await expect(button(page, "Refresh public.totals")).toBeDisabled();
    await expect(button(page, "Refresh public.totals")).toHaveAttribute("title", "Needs the operator role");
    await openLog(page, "public.orders");
    await expect(button(page, "Purge the log of public.orders")).toBeDisabled();
    await openSection(page, "Retention");
    await expect(page.getByRole("button", { name: /^Edit the/ }).first()).toBeDisabled();
    await expect(page.getByRole("button", { name: /^Edit the/, disabled: false })).toHaveCount(0);
    await button(page, "Sign out").click();
  });

  await test.step("an operator refreshes and sets retention", async () => {
    await signInAs("operator");
    await refreshView(page, "public.totals");
    expect(await differingRows(database, "totals")).toBe(0);
    await expect(button(page, "Release public.totals")).toBeDisabled();
    await expect(page.getByRole("button", { name: /^Drop/ })).toBeDisabled();
    await expect(await editRetention(page, "public.totals", "90")).toContainText("90 days");
    await openSection(page, "Views");
    await expect(page.getByRole("link", { name: "New view" })).toHaveCount(0);
    await button(page, "Sign out").click();
  });

  await test.step("an admin creates", async () => {
    await signInAs("admin");
    await createView(page, { name: "more_totals", query: TOTALS });
    await openView(page, "public.totals");
    await expect(button(page, "Release public.totals")).toBeEnabled();
  });

  const actors = (subject: string): Promise<unknown> =>
    database.sql(
      `SELECT array_agg(DISTINCT actor) FROM tidemark.audit WHERE source = 'dashboard' AND subject = '${subject}'`,
    );
  expect(await actors("public.totals")).toEqual(["dba for operator team"]);
  expect(await actors("public.more_totals")).toEqual(["dba for admin team"]);
  for (const secret of [cluster.password, ...TOKENS.map(({ token }) => token)]) {
    expect(server.output() + (await page.content())).not.toContain(secret);
  }
});

test("the server refuses each action to the roles below its own", async ({ request, serveWith }) => {
  const { origin } = await serveWith({ tokens: TOKENS });
  const admitted = async (role: string): Promise<string[]> => {
    const answers = Object.entries(await callActions(request, origin, bearer(tokenOf(role))));
    for (const [, answer] of answers) expect(answer).toMatch(/"code":"(forbidden|invalid_input)"/);
    return answers.filter(([, answer]) => !answer.includes('"forbidden"')).map(([name]) => name);
  };
  const [viewer, operator, admin] = [
    await admitted("viewer"),
    await admitted("operator"),
    await admitted("admin"),
  ];
  expect(viewer).toContain("analyseAction");
  for (const name of ["refreshAction", "purgeAction", "setRetentionAction"]) {
    expect([name, viewer.includes(name), operator.includes(name)]).toEqual([name, false, true]);
  }
  for (const name of ["createViewAction", "explainQueryAction", "dropAction", "releaseAction"]) {
    expect([name, operator.includes(name), admin.includes(name)]).toEqual([name, false, true]);
  }
});

test("a session outlives a restart, follows its token's role, and ends with the token", async ({
  page,
  serveWith,
}) => {
  let server = await serveWith({ tokens: TOKENS });
  const restartWith = async (tokens: object[]): Promise<void> => {
    await server.stop();
    server = await serveWith({ tokens }, new URL(server.origin).port);
  };
  await page.goto(`${server.origin}/rounds`);
  await pasteToken(page, tokenOf("operator"));
  const run = page.getByRole("button", { name: /^Run/ }).first();
  await expect(run).toBeEnabled();

  await restartWith(TOKENS.map((token) => ({ ...token, role: "viewer" })));
  await run.click();
  await expect(page.getByText("This needs the operator role, and yours is viewer.")).toBeVisible();

  await restartWith(TOKENS.filter(({ role }) => role !== "operator"));
  await expect(page).toHaveURL(/\/sign-in\?next=%2Frounds/);
});

test("wrong tokens lock their address out, but not a session; other hosts are refused", async ({
  page,
  request,
  serveWith,
}) => {
  const { origin } = await serveWith({ tokens: TOKENS, allowedHosts: ["listed.test"] });
  const status = async (headers: Record<string, string>, path = "/api/status"): Promise<number> =>
    (await request.get(origin + path, { headers })).status();
  const right = bearer(tokenOf("viewer"));
  expect([
    await status({ ...right, Host: "listed.test" }),
    await status({ ...right, Host: "other.test" }),
    await status({ Host: "other.test" }, "/healthz"),
  ]).toEqual([200, 421, 200]);

  await page.goto(origin);
  await pasteToken(page, tokenOf("viewer"));
  await expect(button(page, "Sign out")).toBeVisible();
  const claimed = (n: number): object => ({
    "X-Forwarded-For": `192.0.2.${n}`,
    "X-Tidemark-Client": `192.0.2.${n}`,
  });
  const statuses = await Promise.all(
    Array.from({ length: 15 }, (_, n) => status({ ...bearer(`wrong ${n}`), ...claimed(n) })),
  );
  expect(statuses.toSorted()).toEqual([...Array(10).fill(401), ...Array(5).fill(429)]);
  expect(await status(right)).toBe(429);
  expect((await page.request.get(`${origin}/api/status`)).status()).toBe(200);

  const copy = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  expect(await status({ Cookie: copy })).toBe(200);
  await button(page, "Sign out").click();
  await pasteToken(page, tokenOf("viewer"));
  await expect(page.getByText("Too many sign-ins")).toBeVisible();
  expect(await status({ Cookie: copy })).toBe(401);
});
