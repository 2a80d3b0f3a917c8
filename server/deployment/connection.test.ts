import { execFileSync } from "node:child_process";
import { chownSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { connect, disconnect, queryRow } from "../database/connect";
import { describeError } from "../errors";
import { newFolder, startIn, type TestCluster } from "../testing/cluster";
import { runOnce } from "../testing/database";

const PASSWORD = "p@ss/w?rd#:% é+&";
let cluster: TestCluster;
const file = (name) => path.join(cluster.folder, name);

function certificate(name, ...options) {
  const key = [
    "-newkey",
    "ec",
    "-pkeyopt",
    "ec_paramgen_curve:prime256v1",
    "-nodes",
    "-keyout",
    file(`${name}.key`),
  ];
  execFileSync(
    "openssl",
    ["req", "-x509", ...key, "-subj", `/CN=${name}`, "-out", file(`${name}.pem`), ...options],
    {
      stdio: "pipe",
    },
  );
  const { uid, gid } = statSync(cluster.folder);
  chownSync(file(`${name}.key`), uid, gid);
}

beforeAll(async () => {
  cluster = await startIn(newFolder(), {});
  const signed = ["-CA", file("ca.pem"), "-CAkey", file("ca.key"), "-addext", "basicConstraints=CA:FALSE"];
  certificate("ca");
  certificate("other");
  certificate("server", ...signed, "-addext", "subjectAltName=DNS:localhost");
  certificate("holder", ...signed);
  writeFileSync(
    file("bundle of two.pem"),
    ["other.pem", "ca.pem"].map((name) => readFileSync(file(name))).join(""),
  );
  const rules = file("data/pg_hba.conf");
  writeFileSync(rules, `hostssl all holder 127.0.0.1/32 cert\n${readFileSync(rules)}`);
  await runOnce(
    cluster.url(),
    `CREATE ROLE "dba@corp" LOGIN PASSWORD '${PASSWORD}'; CREATE ROLE holder LOGIN`,
  );
  await runOnce(cluster.url(), `CREATE DATABASE "my shop"`);
  await cluster.stop();
  cluster = await startIn(cluster.folder, {
    ssl: "on",
    ssl_cert_file: file("server.pem"),
    ssl_key_file: file("server.key"),
    ssl_ca_file: file("ca.pem"),
    unix_socket_directories: cluster.folder,
  });
});
afterAll(() => cluster.remove());

function fillIn(text) {
  return text
    .replace("LOGIN", `dba%40corp:${encodeURIComponent(PASSWORD)}`)
    .replace("PORT", new URL(cluster.url()).port)
    .replace("ESCAPED", encodeURIComponent(cluster.folder))
    .replaceAll("FOLDER", cluster.folder);
}

/** How the server sees the connection, or the code of the error. */
async function outcome(url) {
  try {
    const db = connect(url && fillIn(url));
    onTestFinished(() => disconnect(db));
    const { way } = await queryRow(
      db,
      sql`SELECT CASE WHEN ssl THEN 'tls' WHEN inet_client_addr() IS NULL THEN 'socket' ELSE 'plain' END AS way
          FROM pg_stat_ssl WHERE pid = pg_backend_pid() AND current_database() = 'my shop'`,
    );
    return way;
  } catch (error) {
    return describeError(error).code;
  }
}

test.each([
  ["LOGIN@localhost:PORT/my%20shop", "tls"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=disable", "plain"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=require", "tls"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=verify-full&sslrootcert=FOLDER/bundle%20of%20two.pem", "tls"],
  ["LOGIN@127.0.0.1:PORT/my%20shop?sslmode=verify-ca&sslrootcert=FOLDER/ca.pem", "tls"],
  ["LOGIN@127.0.0.1:PORT/my%20shop?sslmode=verify-full&sslrootcert=FOLDER/ca.pem", "tls_failed"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=verify-full&sslrootcert=FOLDER/other.pem", "tls_failed"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=verify-ca&sslrootcert=FOLDER/other.pem", "tls_failed"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=require&sslrootcert=FOLDER/other.pem", "tls_failed"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=verify-full", "tls_failed"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=verify-full&sslrootcert=FOLDER/missing.pem", "unreadable_file"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=verify_full", "invalid_url"],
  ["LOGIN@localhost:PORT/my%20shop?sslmode=require&channel_binding=require", "tls"],
  ["LOGIN@localhost:PORT/my%20shop?connect_timeout=5&options=-c%20work_mem%3D8MB&application_name=a", "tls"],
  [
    "holder@localhost:PORT/my%20shop?sslmode=require&sslcert=FOLDER/holder.pem&sslkey=FOLDER/holder.key",
    "tls",
  ],
  ["dba%40corp:wrong@localhost:PORT/my%20shop", "28P01"],
  ["LOGIN@ESCAPED:PORT/my%20shop", "socket"],
  ["LOGIN@/my%20shop?host=FOLDER&port=PORT", "socket"],
  ["LOGIN@/my%20shop?host=FOLDER&port=PORT&sslmode=require", "socket"],
])("postgres://%s gives %s", async (url, expected) => {
  expect(await outcome(`postgres://${url}`)).toBe(expected);
});

test.each([
  ["ca.pem", "tls"],
  ["other.pem", "tls_failed"],
])("libpq's variables with PGSSLROOTCERT=%s give %s", async (authority, expected) => {
  const variables = {
    PGHOST: "localhost",
    PGPORT: fillIn("PORT"),
    PGUSER: "dba@corp",
    PGPASSWORD: PASSWORD,
    PGDATABASE: "my shop",
    PGSSLMODE: "verify-full",
    PGSSLROOTCERT: file(authority),
  };
  for (const [name, text] of Object.entries(variables)) vi.stubEnv(name, text);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await outcome(undefined)).toBe(expected);
});
