import type { Database } from "../database/connect";
import { createView, type NewView } from "../views/create";
import { type TestDatabase, testDatabase } from "./database";

/** `top` reads `debits`, and `credits` through a plain view. Its balance is 0 at any one moment. */
export const DIAMOND = {
  entries: "SELECT account, amount FROM ledger",
  debits: "SELECT coalesce(sum(amount), 0) AS total FROM entries WHERE amount < 0",
  credits: "SELECT coalesce(sum(amount), 0) AS total FROM entries WHERE amount > 0",
  top: `SELECT d.total + c.total AS balance, c.total - l.total AS unseen, c.total AS turnover
        FROM debits d, plain_credits c, (SELECT sum(amount) AS total FROM ledger WHERE amount > 0) l`,
};

export const TRANSFER = "INSERT INTO ledger VALUES (1, 5), (2, -5)";

export function diamond(options: Partial<NewView> = {}): Promise<TestDatabase> {
  const build = async (db: Database): Promise<void> => {
    await db.$client.unsafe(`CREATE TABLE ledger (account int, amount int); ${TRANSFER}`);
    for (const [name, query] of Object.entries(DIAMOND)) {
      if (name === "top") await db.$client.unsafe("CREATE VIEW plain_credits AS TABLE credits");
      await createView(db, { name, query, ...options });
    }
  };
  return testDatabase({ fixture: { key: `diamond: ${JSON.stringify(options)}`, build } });
}
