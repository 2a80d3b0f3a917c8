import type { NewView } from "../views/create";
import type { Session } from "./database";
import { type Shop, shop } from "./shop";
import { expectEqualsQuery } from "./views";

/** An aggregate of one table, whose pending changes one query can merge. */
export const SPENDING = `SELECT customer_id, count(*) AS orders, sum(total) AS spent, max(discount) AS best
  FROM orders GROUP BY customer_id`;

export interface RealTimeShop extends Shop {
  /** Expects `sales` to equal its query, and returns the way in which it was read. */
  read(session?: Session): Promise<unknown>;
}

export async function readSales(session: Session): Promise<unknown> {
  await expectEqualsQuery(session, "public.sales", "TABLE public.expected");
  return (await session("SELECT current_setting('tidemark.last_read') AS way"))[0]?.way;
}

export async function realTimeShop(
  view: Partial<NewView> = {},
  schema?: string,
  server?: string,
): Promise<RealTimeShop> {
  const database = await shop({ realTime: true, ...view }, schema, server);
  return { ...database, read: (session = database.run) => readSales(session) };
}
