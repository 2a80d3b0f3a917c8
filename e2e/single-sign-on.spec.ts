import type { Page } from "@playwright/test";
import { expect } from "./support/fixtures";
import { CLIENT, startProvider } from "./support/provider";
import { addOrders, createShop } from "./support/shop";
import { button, refreshView } from "./support/steps";
import { pasteToken, TOKENS, test, tokenOf } from "./support/team";
import { startTlsProxy } from "./support/tls-proxy";

test.use({ ignoreHTTPSErrors: true });

const roles = { admin: ["dba"], operator: ["sre"], viewer: ["support"] };

const startSignOn = (page: Page): Promise<void> =>
  page.getByRole("link", { name: "Use single sign-on" }).click();

async function continueAs(page: Page, account: string): Promise<void> {
  await page.getByLabel("Account").fill(account);
  await button(page, "Continue").click();
}

test("behind a TLS proxy, the provider's groups decide who gets which role", async ({
  page,
  context,
  database,
  serveWith,
}) => {
  await createShop(database);
  await addOrders(database, 10);
  const proxy = await startTlsProxy();
  const provider = await startProvider();
  provider.open(proxy.origin);
  const afresh = async (path = "/"): Promise<void> => {
    await page.goto("about:blank");
    await context.clearCookies();
    await page.goto(proxy.origin + path);
  };
  try {
    const oidc = { issuer: provider.issuer, ...CLIENT, roles };
    const server = await serveWith({ publicUrl: proxy.origin, oidc, tokens: TOKENS });
    proxy.forwardTo(server.origin);

    for (const [role, [account = ""]] of Object.entries(roles).reverse()) {
      await afresh("/views?order=worst");
      await startSignOn(page);
      await continueAs(page, account);
      await expect(page).toHaveURL(`${proxy.origin}/views?order=worst`);
      await expect(page.getByRole("banner")).toContainText(`${account}@id.test${role}`);
    }
    await refreshView(page, "public.totals");
    expect(await database.sql("SELECT actor FROM tidemark.audit WHERE source = 'dashboard'")).toBe(
      "dba for dba@id.test",
    );
    expect((await context.cookies()).filter(({ name }) => name.includes("tidemark"))).toMatchObject([
      { name: expect.stringMatching(/^__Host-/), secure: true, httpOnly: true },
    ]);
    await button(page, "Sign out").click();
    await expect(page).toHaveURL(`${proxy.origin}/sign-in`);

    await test.step("somebody in no mapped group is refused", async () => {
      await afresh();
      await startSignOn(page);
      await continueAs(page, "visitor");
      await expect(page.getByText("Your account has no role in Tidemark.")).toBeVisible();
    });

    for (const parameter of ["state", "nonce", "code_challenge"]) {
      await test.step(`an answer for another ${parameter} is refused`, async () => {
        await afresh();
        const started = await page.request.get(`${proxy.origin}/sign-in/oidc`, { maxRedirects: 0 });
        const url = new URL(started.headers().location ?? "");
        expect(url.searchParams.get(parameter)).toHaveLength(43);
        url.searchParams.set(parameter, "x".repeat(43));
        await page.goto(url.href);
        await continueAs(page, "dba");
        await expect(page.getByText("Single sign-on did not complete.")).toBeVisible();
        expect((await page.request.get(`${proxy.origin}/api/status`)).status()).toBe(401);
      });
    }

    await page.goto(`${proxy.origin}/sign-in?token=${tokenOf("viewer")}`);
    await expect(page.getByRole("banner")).toContainText("viewer team");
    expect(new Set(provider.authentications)).toEqual(new Set(["post"]));
    expect(server.output()).toContain("A single sign-on failed");
    expect(server.output()).not.toContain(CLIENT.clientSecret);
  } finally {
    proxy.close();
    provider.close();
  }
});

test("tokens work while the provider is down, and then its secret can go in a header", async ({
  page,
  serveWith,
}) => {
  const provider = await startProvider();
  try {
    const oidc = { issuer: provider.issuer, ...CLIENT, clientAuthentication: "basic", roles };
    const { origin } = await serveWith({ oidc, tokens: TOKENS });
    await page.goto(origin);
    await startSignOn(page);
    await expect(page.getByText("The identity provider cannot be reached.")).toBeVisible();
    await pasteToken(page, tokenOf("admin"));
    await button(page, "Sign out").click();

    provider.open(origin);
    await startSignOn(page);
    await continueAs(page, "sre");
    await expect(page.getByRole("banner")).toContainText("sre@id.testoperator");
    expect(provider.authentications).toEqual(["basic"]);
  } finally {
    provider.close();
  }
});
