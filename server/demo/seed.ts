import { readFileSync } from "node:fs";
import path from "node:path";
import { type SQL, sql } from "drizzle-orm";
import type { Logger } from "pino";
import { installCatalog } from "../catalog/install";
import { connect, type Database, disconnect, queryRow } from "../database/connect";
import { quoteLiteral } from "../database/quote";
import type { Cluster } from "../local-postgres/cluster";
import { packageRoot } from "../paths";
import { createView } from "../views/create";
import { setRetention } from "../views/retention/period";
import { DEMO_VIEWS } from "./views";

function script(name: string): SQL {
  return sql.raw(readFileSync(path.join(packageRoot, "server", "demo", name), "utf8"));
}

async function fillShop(db: Database, signal: AbortSignal): Promise<void> {
  await installCatalog(db);
  for (const file of ["shop.sql", "take-order.sql"]) await db.execute(script(file));
  for (const { retention, ...view } of DEMO_VIEWS) {
    signal.throwIfAborted();
    await createView(db, view);
    await setRetention(db, view.name, retention);
  }
}

/**
 * Makes database `shop`, owned by a role with no special rights, unless it exists. It is filled under
 * another name, so an interrupted seeding starts again and a finished one is never touched.
 */
export async function seedShop(cluster: Cluster, logger: Logger, signal: AbortSignal): Promise<string> {
  const admin = connect(cluster.url());
  const draft = connect(cluster.url("shop", "shop_draft"));
  try {
    const exists = await queryRow<{ role: boolean; database: boolean }>(
      admin,
      sql`SELECT to_regrole('shop') IS NOT NULL AS role,
                 EXISTS (SELECT FROM pg_database WHERE datname = 'shop') AS database`,
    );
    if (!exists.database) {
      logger.info("Creating the sample shop");
      if (!exists.role)
        await admin.execute(sql.raw(`CREATE ROLE shop LOGIN PASSWORD ${quoteLiteral(cluster.password)}`));
      await admin.execute(sql`DROP DATABASE IF EXISTS shop_draft WITH (FORCE)`);
      await admin.execute(sql`CREATE DATABASE shop_draft OWNER shop`);
      await fillShop(draft, signal);
      await disconnect(draft);
      await admin.execute(sql`ALTER DATABASE shop_draft RENAME TO shop`);
    }
  } finally {
    await Promise.all([disconnect(admin), disconnect(draft)]);
  }
  return cluster.url("shop", "shop");
}
