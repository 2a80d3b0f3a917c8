import { readFileSync, writeFileSync } from "node:fs";
import type { APIRequestContext, Page } from "@playwright/test";
import { stringify } from "yaml";
import { ROLES } from "../../server/auth/roles";
import { test as base } from "./fixtures";
import { type Server, startProgram } from "./server";
import { button } from "./steps";

export const tokenOf = (role: string): string => `the-token-of-the-${role}-team`;

export const TOKENS = ROLES.map((role) => ({ name: `${role} team`, role, token: tokenOf(role) }));

export const bearer = (token: string): Record<string, string> => ({ Authorization: `Bearer ${token}` });

export async function pasteToken(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
}

export const manifest = (name: string): Record<string, never> =>
  JSON.parse(readFileSync(`.next/server/${name}.json`, "utf8"));

export const toPath = (entry: string): string =>
  entry.replace(/\/\(\w+\)|\/(page|route)$/g, "").replace("[id]", "1") || "/";

/** Calls every server action of the build with an input that none accepts, and returns the answers by name. */
export async function callActions(
  request: APIRequestContext,
  origin: string,
  headers: Record<string, string>,
): Promise<Record<string, string>> {
  const actions = manifest("server-reference-manifest").node ?? {};
  const answers: Record<string, string> = {};
  for (const [id, { workers, exportedName }] of Object.entries<{ workers: object; exportedName: string }>(
    actions,
  )) {
    const pathname = toPath(Object.keys(workers)[0]?.slice("app".length) ?? "");
    const response = await request.post(origin + pathname, {
      headers: { "Next-Action": id, ...headers },
      data: "[0]",
    });
    answers[exportedName] = await response.text();
  }
  base.expect(Object.keys(answers).length).toBeGreaterThan(10);
  return answers;
}

export const test = base.extend<{ serveWith(settings: object, port?: string): Promise<Server> }>({
  /** Starts `tidemark serve` with a configuration file. Unless that lists databases, it serves the test's own. */
  async serveWith({ database }, use, info) {
    const servers: Server[] = [];
    await use(async (settings, port = "0") => {
      const file = info.outputPath("tidemark.yaml");
      writeFileSync(file, stringify(settings));
      const args = ["server/cli/tidemark.mjs", "serve", "--port", port, "--config", file];
      const server = await startProgram(args, database.url);
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.stop("SIGKILL")));
  },
});
