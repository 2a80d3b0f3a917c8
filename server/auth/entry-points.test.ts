import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { guarded } from "./guard";

/** The only handlers that a stranger may reach. */
const OPEN = [
  "app/healthz/route.ts",
  "app/sign-in/link/route.ts",
  "app/sign-in/oidc/route.ts",
  "app/sign-in/oidc/callback/route.ts",
];

const sources = ["app", "components", "server"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((file) => /\.[jt]sx?$/.test(file) && !file.endsWith(".test.ts"))
  .map((file) => ({ file, text: readFileSync(file, "utf8") }));

const actionFiles = sources.filter(({ text }) => /["']use server["']/.test(text));
const routeFiles = sources.filter(
  ({ file }) => /^app\/(.*\/)?route\.\w+$/.test(file) && !OPEN.includes(file),
);

async function entryPoints(files) {
  const modules = await Promise.all(files.map(({ file }) => import(path.resolve(file))));
  return modules.flatMap((exported, index) =>
    Object.entries(exported)
      .filter(([, value]) => typeof value === "function")
      .map(([name, entry]) => ({ file: files[index].file, name, role: guarded.get(entry) })),
  );
}

test("every action and handler names its role", async () => {
  const all = await entryPoints([...actionFiles, ...routeFiles]);
  expect(all).toContainEqual({ file: "app/api/export/route.ts", name: "GET", role: "viewer" });
  expect(all.filter(({ role }) => !role)).toEqual([]);
});

test("no action is declared inside a component, where it could not be listed", () => {
  const inline = actionFiles.filter(({ text }) => /^(?!"use server";$).*["']use server["']/m.test(text));
  expect(inline.map(({ file }) => file)).toEqual([]);
});

test("no page or open handler reaches a database by itself", () => {
  const others = sources.filter(
    (source) =>
      /^(app|components)\/(?!_server\/)/.test(source.file) &&
      ![...actionFiles, ...routeFiles].includes(source),
  );
  const reaching = others.filter(({ text }) =>
    /^import (?!type)[^;]*(_server\/|database\/connect)/m.test(text),
  );
  expect(reaching.map(({ file }) => file)).toEqual([]);
});

test("an operator refreshes, purges and sets retention; SQL, drops and releases are an admin's", async () => {
  const roles = Object.fromEntries((await entryPoints(actionFiles)).map(({ name, role }) => [name, role]));
  const all = (role, names) => Object.fromEntries(names.map((name) => [`${name}Action`, role]));
  expect(roles).toMatchObject({
    ...all("viewer", ["analyse", "explainView", "signOut"]),
    ...all("operator", ["refresh", "purge", "cancelPurge", "setRetention", "purgeHistory", "runRounds"]),
    ...all("admin", ["createView", "explainQuery", "drop", "release", "repair", "setPolicy", "install"]),
  });
});
