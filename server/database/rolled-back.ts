import type { Executor } from "./connect";

class Finished<Result> {
  constructor(readonly result: Result) {}
}

/** Runs `work` in a transaction, or a savepoint of one, and undoes whatever it did. */
export async function rolledBack<Result>(
  db: Executor,
  work: (tx: Executor) => Promise<Result>,
): Promise<Result> {
  try {
    return await db.transaction(async (tx): Promise<never> => {
      throw new Finished(await work(tx));
    });
  } catch (thrown) {
    if (thrown instanceof Finished) return thrown.result;
    throw thrown;
  }
}
