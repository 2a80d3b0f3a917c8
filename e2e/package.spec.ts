import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, test } from "./support/fixtures";
import { installPackage, runIn } from "./support/package";
import { startProgram } from "./support/server";
import { createView, refreshView, signIn } from "./support/steps";

test.describe.configure({ mode: "default" });

const ORDERS = "CREATE TABLE orders AS SELECT n % 3 AS customer_id, n AS total FROM generate_series(1, 9) n";

let application: string;
const inApplication = (file: string): string => path.join(application, file);
const bin = (): string => inApplication("node_modules/.bin/tidemark");

test.beforeAll(async () => {
  application = mkdtempSync(path.join(tmpdir(), "tidemark-package-"));
  // Under root the demo's PostgreSQL runs as nobody, who must be able to enter.
  chmodSync(application, 0o755);
  await installPackage(application);
});

test.afterAll(() => rmSync(application, { recursive: true }));

test("the package holds nothing of the machine that built it, and no tests", () => {
  const folder = inApplication("node_modules/tidemark");
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
  expect(files).toContain(path.join(folder, "LICENSE"));
  expect(files.filter((file) => /\.node$|\.test\.ts$|\/\.env|\/\.npmrc|\.tidemark\//.test(file))).toEqual([]);
  // A checkout may be at a path as plain as /app, so the path counts only at the start of a string.
  const paths = [`"${process.cwd()}"`, `"${process.cwd()}/node_modules`, `"${process.cwd()}/.next`];
  const tellTales = files.filter((file) => {
    const content = readFileSync(file);
    return paths.some((text) => content.includes(text));
  });
  expect(tellTales.filter((file) => !file.includes("/standalone/node_modules/"))).toEqual([]);
});

test("its serve takes the checkout's catalog as current, and its actions compile SQL", async ({
  page,
  database,
}) => {
  await database.sql(ORDERS);
  const server = await startProgram([bin(), "serve", "--port", "0"], database.url);
  try {
    await signIn(page, server.url);
    await createView(page, { name: "revenue", query: "SELECT sum(total) FROM orders" });
    await database.sql("INSERT INTO orders VALUES (1, 55)");
    expect(await refreshView(page, "public.revenue")).toMatch(/fast/i);
    expect(await database.sql("TABLE revenue")).toBe(100);
  } finally {
    await server.stop();
  }
});

test("its demo starts, and refreshes a view from the browser", async ({ page }) => {
  const demo = await startProgram([bin(), "demo", "--port", "0", "--data-dir", inApplication("demo")], "");
  try {
    await signIn(page, demo.url);
    expect(await refreshView(page, "public.daily_revenue")).toMatch(/fast/i);
  } finally {
    await demo.stop();
  }
});

test("an application's tsc accepts the API's documented example, which then runs", async ({ database }) => {
  await database.sql(ORDERS);
  const example = /```ts\n([^`]*)```/.exec(readFileSync("docs/api.md", "utf8"))?.[1];
  const misuse =
    '// @ts-expect-error\nexport const misuse = () => tidemark.refresh("v", { method: "quick" });';
  writeFileSync(inApplication("example.ts"), `${example}\n${misuse}\n`);
  const options = ["--strict", "--module", "nodenext", "--target", "es2022", "--skipLibCheck", "false"];
  await runIn(application, [path.resolve("node_modules/.bin/tsc"), ...options, "example.ts"]);
  const env = { DATABASE_URL: database.url };
  const printed = await runIn(application, [process.execPath, "example.js"], env);
  expect(printed.trim().split("\n")).toEqual(["true", "fast", "public.totals 0", "unknown_view"]);
  expect(await database.sql("SELECT source FROM tidemark.audit WHERE action = 'drop'")).toBe("api");
});

test("the README's commands make a view that the README's SQL reads and refreshes", async ({ database }) => {
  await database.sql(ORDERS);
  const section = readFileSync("README.md", "utf8")
    .split(/^## /m)
    .find((text) => text.includes("tidemark create"));
  const script = /```sh\n([^`]*)```/.exec(section)[1].replaceAll("\\\n", "").split("\n");
  // The package is installed already, the database is the test's, and `serve` has a test of its own.
  const commands = script.filter((line) => /^(npx )?tidemark (?!serve)/.test(line)).join("\n");
  const env = {
    PATH: `${path.dirname(bin())}:${process.env.PATH}`,
    DATABASE_URL: database.url,
    npm_config_offline: "true",
  };
  await database.sql("DROP SCHEMA tidemark CASCADE");
  await runIn(application, ["sh", "-ec", commands], env);

  await database.sql("UPDATE orders SET total = total * 2");
  const statements = [...section.matchAll(/`(SELECT [^`]+)`/g)].map(([, statement]) => statement);
  for (const statement of statements) await database.sql(statement);
  expect(await database.sql("SELECT method FROM tidemark.refresh_stats ORDER BY started_at DESC")).toBe(
    "fast",
  );
  expect(await database.sql("SELECT sum(t.total)::int FROM totals AS t (customer, total)")).toBe(90);
});
