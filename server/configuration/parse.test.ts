// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the file's own syntax for variables
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { loadConfiguration } from "../cli/options/configuration";
import { scratchFolder } from "../cli/testing/cli";
import { parseConfiguration } from "./parse";

const SECRET = "0123456789012345678901";

const FILE = `# The team's databases
databases:
  - name: no
    url: postgres://dba:\${PASSWORD}@db.test/shop
  - { name: Lager Köln, url: "postgres://db.test/stock" }
tokens:
  - name: ops
    role: Operator
    token: ${SECRET}
oidc:
publicUrl: https://Tidemark.test:443/
trustedProxies: loopback
`;

const parse = (text, env = { PASSWORD: `${SECRET}\n` }) => parseConfiguration(text, "team.yaml", env);

function refusalOf(text) {
  try {
    parse(text);
  } catch (error) {
    return error.message;
  }
}

async function load(bytes, options = {}) {
  const config = path.join(scratchFolder(), "team.yaml");
  writeFileSync(config, bytes);
  return loadConfiguration({ config, ...options });
}

test("values stay the text that was typed, with variables filled in", () => {
  expect(parse(FILE)).toMatchObject({
    databases: [
      { name: "no", url: `postgres://dba:${SECRET}@db.test/shop` },
      { name: "Lager Köln", url: "postgres://db.test/stock" },
    ],
    tokens: [{ name: "ops", role: "operator", token: SECRET }],
    publicUrl: "https://tidemark.test",
    trustedProxies: ["loopback"],
  });
});

test("a variable's value is not read as YAML or for further variables", () => {
  const value = '${OTHER} # "[a: b], *c';
  const { tokens } = parse(
    FILE.replace(SECRET, () => "${TOKEN}$${KEPT}"),
    { PASSWORD: "x", TOKEN: value },
  );
  expect(tokens[0].token).toBe(`${value}\${KEPT}`);
});

test("a file saved on Windows or a Mac, or copied from a web page, reads the same", async () => {
  const clean = FILE.replace("${PASSWORD}", "x");
  const windows = `\uFEFF${clean.replaceAll("\n", "\r\n")}`;
  const expected = await load(clean);
  expect(await load(windows)).toEqual(expected);
  expect(await load(Buffer.from(windows, "utf16le"))).toEqual(expected);
  expect(await load(clean.normalize("NFD").replaceAll("\n", "\r"))).toEqual(expected);
  expect(await load(clean.replaceAll(" ", "\u00A0"))).toEqual(expected);
});

test.each([
  ["${PASSWORD}", "${UNSET}", "Line 4: The environment variable UNSET is empty or not set."],
  ["${PASSWORD}", "${PASSWORD:-x}", "Line 4: Write a variable as ${NAME}"],
  ["postgres://dba:", "dba:", "Line 4: databases.url: The connection URL is not valid"],
  ["Lager Köln", "no", "Line 5: databases.name: An earlier entry has this name."],
  ["Operator", SECRET, "Line 8: tokens.role: Invalid option"],
  ["    role: Operator\n", "", "Line 7: tokens.role: This setting is required."],
  [`token: ${SECRET}`, "token: short", "Line 9: tokens.token: Use at least 16 characters"],
  [`token: ${SECRET}`, `token: *${SECRET}`, "Line 9: Quote a value that starts with *."],
  [`token: ${SECRET}`, `token: !${SECRET} x`, "Line 9: This is not valid YAML"],
  [`    token: ${SECRET}`, `\ttoken: ${SECRET}`, "Line 9: This is not valid YAML (tab as indent)"],
  [`token: ${SECRET}`, `${SECRET}: x`, "Line 9: tokens: There is no such setting."],
  ["oidc:", `  - { name: b, role: admin, token: ${SECRET} }`, "Line 10: tokens.token: An earlier entry"],
  ["oidc:", "oidc: { issuer: http://id.test }", "Line 10: oidc.issuer: Use https://."],
  ["oidc:", "oidc: { roles: {} }", "Line 10: oidc.roles: Grant a role"],
  ["oidc:", "oidc: { roles: { root: dba } }", "Line 10: oidc.roles.root: There is no such setting."],
  ["oidc:", "tokens: []", "Line 10: This is not valid YAML (duplicate key)"],
  ["publicUrl", "public_url", "Line 11: public_url: There is no such setting."],
  [":443/", "/tidemark", "Line 11: publicUrl: Give a scheme, host and port alone."],
  ["loopback", "proxy.test", "Line 12: trustedProxies: Give an IP address"],
  [FILE, "", "Line 1: Give settings"],
])("a mistake is named with its line, and no secret is quoted (%#)", (right, wrong, message) => {
  const refusal = refusalOf(FILE.replace(right, wrong));
  expect(refusal).toContain(message);
  expect(refusal).not.toContain(SECRET);
});

test("an admin's link is made only if the file names nobody", async () => {
  const url = "postgres://db.test/shop";
  const open = await load("allowedHosts: [a.test]", { url });
  expect(open.configuration).toMatchObject({
    databases: [{ name: "default", url }],
    tokens: [{ role: "admin", token: open.linkToken }],
  });
  const named = await load(`tokens: [{ name: a, role: viewer, token: ${SECRET} }]`);
  expect([named.linkToken, named.configuration.tokens.length]).toEqual([undefined, 1]);
  await expect(load(`databases: [{ name: a, url: "${url}" }]`, { url })).rejects.toThrow("--url has no use");
});

test("the manual's example is valid", () => {
  const example = /```yaml\n(.*?)```/s.exec(readFileSync("docs/configuration.md", "utf8"))[1];
  const env = new Proxy(
    {},
    { get: (_, name) => (name.endsWith("URL") ? "postgres://db.test/a" : SECRET + name) },
  );
  expect(parse(example, env).databases).toHaveLength(2);
});
