import { setTimeout } from "node:timers/promises";
import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import type { Database } from "../database/connect";
import { describeError } from "../errors";
import { LAGGARD } from "./views";

const ORDER_EVERY_MS = 150;
const PAUSE_AFTER_FAILURE_MS = 10_000;
const LAGGARD_CHECK_EVERY_ORDERS = 500;
/** About five hours of orders. */
const LAGGARD_MAX_PENDING_ROWS = 500_000;

/** Stands in for the shop's nightly job, so that a forgotten demo cannot fill the disk. */
export async function boundLaggard(db: Database, maxPendingRows = LAGGARD_MAX_PENDING_ROWS): Promise<void> {
  await db.execute(sql`
    SELECT tidemark.refresh(name::regclass) FROM tidemark.views
    WHERE name = ${`public.${LAGGARD}`} AND pending_rows > ${maxPendingRows}::bigint`);
}

/** Writes to the shop until the signal aborts. People will experiment on it, so a failure only pauses it. */
export async function runTraffic(db: Database, logger: Logger, signal: AbortSignal): Promise<void> {
  for (let orders = 0; !signal.aborted; orders++) {
    let pauseMs = ORDER_EVERY_MS;
    try {
      await db.execute(sql`CALL take_order()`);
      if (orders % LAGGARD_CHECK_EVERY_ORDERS === 0) await boundLaggard(db);
    } catch (error) {
      if (!signal.aborted) logger.warn(`The shop could not take an order: ${describeError(error).message}`);
      pauseMs = PAUSE_AFTER_FAILURE_MS;
    }
    await setTimeout(pauseMs, undefined, { signal }).catch(() => {});
  }
}
