import { sql } from "drizzle-orm";
import { z } from "zod";
import { readSamplerStatus } from "../catalog/reads/health";
import { rankLogs } from "../catalog/reads/rankings";
import { READS, runRead } from "../catalog/reads/registry";
import type { Verdict } from "../catalog/reads/verdict-sentences";
import { readVerdicts } from "../catalog/reads/verdicts";
import { catalogRefusal } from "../catalog/status";
import { type Database, type Executor, queryRow } from "../database/connect";

/** One database's line in the fleet overview. */
export interface Summary {
  severity: Verdict["severity"];
  state: string;
  /** The worst that there is to say. */
  headline: string;
  views?: number;
  /** Verdicts that are problems or warnings. */
  concerns?: number;
  logBytes?: number;
}

const CATALOG_STATES = { missing: "Not installed", outdated: "Needs migration", newer: "Newer catalog" };

function judge(views: number, verdicts: Verdict[], isStopped: boolean): Summary {
  const [worst] = verdicts;
  const unknown = verdicts.find(({ key }) => key === "unknown");
  if (worst?.severity === "bad") return { severity: "bad", state: "Problem", headline: worst.headline };
  if (isStopped) {
    return {
      severity: "warn",
      state: "Warning",
      headline: "The sampler has stopped, and refreshes may have too.",
    };
  }
  if (worst?.severity === "warn") return { severity: "warn", state: "Warning", headline: worst.headline };
  if (unknown) return { severity: "neutral", state: "Unknown", headline: unknown.headline };
  if (views === 0)
    return { severity: "neutral", state: "No views", headline: "No view has been created yet." };
  return { severity: "good", state: "OK", headline: "Nothing needs attention." };
}

async function summariseCatalog(db: Executor): Promise<Summary> {
  const { views, verdicts } = await readVerdicts(db);
  const { isStopped } = await readSamplerStatus(db);
  const { logBytes } = await queryRow<{ logBytes: number }>(
    db,
    sql`SELECT coalesce(sum(bytes), 0) AS "logBytes" FROM ${(await rankLogs(db)).rows} AS ranked`,
  );
  const concerns = verdicts.filter(({ severity }) => severity === "bad" || severity === "warn").length;
  return { ...judge(views, verdicts, isStopped), views, concerns, logBytes };
}

export async function summarise(db: Database): Promise<Summary> {
  const { catalog } = await runRead(db, READS.status, {});
  if (catalog === "current") return runRead(db, { input: z.void(), run: summariseCatalog }, undefined);
  return { severity: "warn", state: CATALOG_STATES[catalog], headline: catalogRefusal(catalog).message };
}
