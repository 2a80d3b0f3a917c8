import { AsyncLocalStorage } from "node:async_hooks";
import { randomInt } from "node:crypto";
import type { SQLWrapper } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import type { Executor } from "./connect";

const dialect = new PgDialect({ casing: "snake_case" });
const textOf = (statement: SQLWrapper): string => dialect.sqlToQuery(statement.getSQL().inlineParams()).sql;

/** The changes that some work made, kept so that tidemark.run_script() can make them in another database. */
export class Recording {
  steps: string[] = [];
  /**
   * Numbers that stand for what only the other database knows. They are random, so no user's text holds one.
   * They are in the order in which they are looked up.
   */
  readonly standIns: number[] = [];
  private next = randomInt(1e9, 2e9);

  /** Has the other database run `query`, which gives `count` texts in an array. Returns their stand-ins. */
  lookUp(query: SQLWrapper, count: number): number[] {
    this.steps.push(`VALUES ((${textOf(query)}))`);
    const added = Array.from({ length: count }, () => this.next++);
    this.standIns.push(...added);
    return added;
  }

  /** As lookUp, for one text that the steps so far need. */
  lookUpFirst(query: SQLWrapper): number {
    this.steps.unshift(`VALUES ((${textOf(query)}))`);
    this.standIns.unshift(this.next);
    return this.next++;
  }

  edit(rewrite: (step: string) => string): void {
    this.steps = this.steps.map(rewrite);
  }
}

export const recordings: AsyncLocalStorage<Recording> = new AsyncLocalStorage();

/** Runs a statement that `create --sql` must print too. One that only reads or probes does not come here. */
export async function change(tx: Executor, statement: SQLWrapper): Promise<object> {
  const result = await tx.execute(statement);
  recordings.getStore()?.steps.push(textOf(statement));
  return result;
}
