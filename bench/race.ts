import { createView } from "../server/views/create";
import { dropView } from "../server/views/drop";
import { type Bench, median } from "./harness";

export interface Race {
  /** Milliseconds that creating and filling the view took. */
  createMs: number;
  /** Median times of a fast and a native refresh, after each of several changes. */
  after(
    change: (round: number) => string,
    rounds?: number,
    how?: "CONCURRENTLY",
  ): Promise<{ tidemark: number; reference: number }>;
  finish(): Promise<void>;
}

/** One query as the Tidemark view `fast`, with the indexes that it advises, and as the materialized view `native`. */
export async function race({ db, run, time, verify }: Bench, query: string): Promise<Race> {
  const start = performance.now();
  const { explanation } = await createView(db, { name: "fast", query, refresh: "fast" });
  const createMs = performance.now() - start;
  for (const index of explanation.indexes) await run(index);
  await run(`CREATE MATERIALIZED VIEW native AS ${query}`);
  return {
    createMs,
    async after(change, rounds = 5, how) {
      const [fast, native]: [number[], number[]] = [[], []];
      for (let round = 1; round <= rounds; round++) {
        await run(change(round));
        fast.push(await time("SELECT tidemark.refresh('fast')"));
        native.push(await time(`REFRESH MATERIALIZED VIEW ${how ?? ""} native`));
      }
      return { tidemark: median(fast), reference: median(native) };
    },
    async finish(): Promise<void> {
      await verify("fast");
      await dropView(db, "fast");
      await run("DROP MATERIALIZED VIEW native");
    },
  };
}
