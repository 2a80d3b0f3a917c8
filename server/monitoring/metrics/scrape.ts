import { sql } from "drizzle-orm";
import { Gauge, Registry } from "prom-client";
import { z } from "zod";
import { runRead } from "../../catalog/reads/registry";
import { type Database, type Executor, queryRows } from "../../database/connect";
import { answerWithin } from "../answer-within";
import { FAMILIES, type Family } from "./families";

type Row = Record<string, string | number | null>;

interface Scrape {
  isUp: boolean;
  /** For each family, once they have been read. */
  rows?: Row[][];
}

/** Half of the time that Prometheus allows by default. */
const ANSWER_WITHIN_MS = 5000;

const DATABASE: Pick<Family, "help"> = {
  help: {
    database_up: "1 if the database answers, and 0 if not.",
    catalog_readable:
      "1 if the other metrics could be read; 0 if the catalog is missing, outdated, locked or slow.",
  },
};

async function readFamilies(tx: Executor): Promise<Row[][]> {
  const rows: Row[][] = [];
  for (const { query } of FAMILIES) rows.push(await queryRows(tx, query));
  return rows;
}

/** Scrapes share a read that is under way, so that they do not pile up behind a database that hangs. */
const underWay = new WeakMap<Database, { found: Scrape; done: Promise<void> }>();

async function scrape(db: Database, withinMs: number): Promise<Scrape> {
  const read = async (found: Scrape): Promise<void> => {
    await db.execute(sql`SELECT`);
    found.isUp = true;
    found.rows = await runRead(db, { input: z.void(), run: readFamilies }, undefined);
  };
  let reading = underWay.get(db);
  if (!reading) {
    const found = { isUp: false };
    reading = { found, done: read(found).finally(() => underWay.delete(db)) };
    underWay.set(db, reading);
  }
  // The two gauges of DATABASE say how far it got.
  await answerWithin(withinMs, reading.done).catch(() => undefined);
  return reading.found;
}

function addFamily(
  registry: Registry,
  { label, help }: Omit<Family, "query">,
  found: [string, Row[]][],
): void {
  for (const [name, text] of Object.entries(help)) {
    const labelNames = label ? ["database", label] : ["database"];
    const gauge = new Gauge({ name: `tidemark_${name}`, help: text, labelNames, registers: [registry] });
    for (const [database, rows] of found) {
      for (const row of rows) {
        const value = row[name];
        if (typeof value === "number")
          gauge.set({ database, ...(label && { [label]: String(row[label]) }) }, value);
      }
    }
  }
}

/** The metrics of all databases, which are read at the same time. */
export async function scrapeAll(
  databases: { name: string; db: Database }[],
  withinMs = ANSWER_WITHIN_MS,
): Promise<Registry> {
  const scrapes = await Promise.all(
    databases.map(async ({ name, db }) => ({ name, ...(await scrape(db, withinMs)) })),
  );
  const registry = new Registry();
  addFamily(
    registry,
    DATABASE,
    scrapes.map(({ name, isUp, rows }) => [
      name,
      [{ database_up: Number(isUp), catalog_readable: rows ? 1 : 0 }],
    ]),
  );
  for (const [index, family] of FAMILIES.entries())
    addFamily(
      registry,
      family,
      scrapes.map(({ name, rows }) => [name, rows?.[index] ?? []]),
    );
  return registry;
}
