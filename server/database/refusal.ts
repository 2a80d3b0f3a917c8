import { sql } from "drizzle-orm";
import { describeError } from "../errors";
import type { Executor } from "./connect";

/** What is wrong with the statement itself, as opposed to rights, locks or the connection. */
const UNFIT = /^(0A|22|3F|42(?!501))/;

/** Runs DDL in a savepoint. Returns PostgreSQL's reason if it does not fit the objects that it names, or else null. */
export async function refusalOf(tx: Executor, statement: string): Promise<string | null> {
  try {
    await tx.transaction((trial) => trial.execute(sql.raw(statement)));
    return null;
  } catch (error) {
    const { code, message } = describeError(error);
    if (!UNFIT.test(code)) throw error;
    return message;
  }
}
