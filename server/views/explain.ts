import { randomBytes } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { mviews } from "../catalog/schema/views";
import { actAsCatalogOwner } from "../catalog/setup-transaction";
import { createSource } from "../compiler/compile";
import { bareResult } from "../compiler/emit/complete";
import { createTable } from "../compiler/emit/tables";
import { type Explanation, explainComplete } from "../compiler/explain";
import { readQuery, type UserQuery } from "../compiler/syntax/read-query";
import { type Database, type Executor, queryRow } from "../database/connect";
import { rolledBack } from "../database/rolled-back";
import { kindOf } from "../native/kind";
import { applySettings, createDefinition, currentSettings } from "./definition";
import { findView, whyNotIntact } from "./find";
import { runStatements, tryFastPlan } from "./install-plan";

export type { Explanation };

/** Builds the plan as `create` would, short of its logs, so that the two cannot disagree. */
function explain(db: Executor, read: (tx: Executor) => Promise<UserQuery>): Promise<Explanation> {
  return rolledBack(db, async (tx) => {
    await actAsCatalogOwner(tx);
    await applySettings(tx, { lock_timeout: "5s" });
    const query = await read(tx);
    const target = {
      viewId: 0,
      prefix: `x${randomBytes(6).toString("hex")}`,
      pinnedSettings: await currentSettings(tx),
    };
    await createDefinition(tx, target, query);
    const source = await createSource(tx, target);
    await runStatements(tx, createTable(bareResult(target, source.types)));
    const plan = await tryFastPlan(tx, target, source);
    return typeof plan === "string" ? explainComplete(plan) : plan.explanation;
  });
}

export async function explainQuery(db: Executor, text: string): Promise<Explanation> {
  const query = await readQuery(text);
  return explain(db, async () => query);
}

export async function explainView(db: Database, name: string): Promise<Explanation> {
  const found = await findView(db, name);
  const id = (await kindOf(db, found.id)).sourceId ?? found.id;
  const [view] = await db.select().from(mviews).where(eq(mviews.id, id));
  const damage = await whyNotIntact(db, id);
  if (!view || damage) return explainComplete(damage ?? "it was dropped");
  if (view.completeOnlyReason) return explainComplete(view.completeOnlyReason);
  return explain(db, async (tx) => {
    await applySettings(tx, view.pinnedSettings);
    const { text } = await queryRow<{ text: string }>(
      tx,
      sql`SELECT pg_get_viewdef(${`tidemark.v${id}_definition`}::regclass) AS text`,
    );
    return readQuery(text);
  });
}
