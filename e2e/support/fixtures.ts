import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect } from "@playwright/test";
import postgres from "postgres";
import { installCatalog } from "../../server/catalog/install";
import { connect, type Database, disconnect } from "../../server/database/connect";
import { type Cluster, startCluster } from "../../server/local-postgres/cluster";
import { type Server, startServe } from "./server";

/** One connection. Returns the first column of the first row of a single statement. */
export type Session = (text: string) => Promise<unknown>;

export interface TestDatabase {
  name: string;
  /** As `dba`, a non-superuser who owns the database. */
  url: string;
  db: Database;
  sql: Session;
  session(): Session;
  /** As the superuser, in another database. */
  admin: Session;
  /** Keeps a maintenance job from running, as another server busy with it would. */
  holdJob(job: string): Promise<void>;
}

function openSession(url: string, clients: postgres.Sql[]): Session {
  const int8 = { to: 20, from: [20], serialize: String, parse: Number };
  const client = postgres(url, { max: 1, onnotice: false, types: { int8 } });
  clients.push(client);
  return async (text) => Object.values((await client.unsafe(text))[0] ?? {})[0];
}

/** A database with the catalog alone, to be copied. */
export const INSTALLED = "installed";

/** Runs in the page, and makes its polls come sooner. */
function hastenPolls(): void {
  const { setInterval } = window;
  const sooner = (work: TimerHandler, ms = 0): number => setInterval(work, ms >= 2500 ? ms / 4 : ms);
  Object.assign(window, { setInterval: sooner });
}

interface Fixtures {
  installed: boolean;
  database: TestDatabase;
  server: Server;
  /** Opens a page of the dashboard, signed in. */
  visit(pathname: string): Promise<void>;
}

export const test = base.extend<Fixtures, { cluster: Cluster }>({
  installed: [true, { option: true }],

  // Chromium draws its own toolbar with web pages, anew for every test, though nobody sees it.
  launchOptions: async ({ launchOptions }, use) => {
    const toolbar =
      "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI,WebUIReloadButton";
    await use({
      ...launchOptions,
      args: [...(launchOptions.args ?? []), `--disable-features=PaintHolding,${toolbar}`],
    });
  },

  cluster: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const folder = mkdtempSync(path.join(tmpdir(), "tidemark-e2e-"));
      const cluster = await startCluster(folder, { fsync: "off" });
      const admin = connect(cluster.url());
      await admin.execute(`CREATE ROLE dba LOGIN PASSWORD '${cluster.password}'`);
      await admin.execute(`CREATE DATABASE ${INSTALLED} OWNER dba`).finally(() => disconnect(admin));
      const template = connect(cluster.url("dba", INSTALLED));
      await installCatalog(template).finally(() => disconnect(template));
      await use(cluster);
      await cluster.stop();
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],

  async database({ cluster, installed }, use) {
    const name = `shop_${randomBytes(4).toString("hex")}`;
    const url = cluster.url("dba", name);
    const clients: postgres.Sql[] = [];
    const admin = openSession(cluster.url(), clients);
    await admin(`CREATE DATABASE ${name} OWNER dba TEMPLATE ${installed ? INSTALLED : "template1"}`);
    const db = connect(url);
    const session = (): Session => openSession(url, clients);
    const holdJob = async (job: string): Promise<void> => {
      await session()(`SELECT pg_advisory_lock(hashtextextended('tidemark ${job}', 0))`);
    };
    await use({ name, url, db, sql: session(), session, admin, holdJob });
    await Promise.all([disconnect(db), ...clients.map((client) => client.end({ timeout: 0 }))]);
  },

  async server({ database }, use) {
    const server = await startServe(database.url);
    await use(server);
    await server.stop("SIGKILL");
  },

  async visit({ page, server }, use) {
    await page.request.get(server.url, { maxRedirects: 0 });
    await use(async (pathname) => void (await page.goto(server.origin + pathname)));
  },

  // In every test: no script fails, and nothing asks for, or is kept from, another site.
  async page({ page }, use) {
    await page.context().addInitScript(hastenPolls);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "request",
      (request) => new URL(request.url()).hostname !== "127.0.0.1" && faults.push(request.url()),
    );
    page.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

export { expect };
