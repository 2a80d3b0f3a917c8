import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { createView } from "../../views/create";
import { refreshView } from "../../views/refresh";
import { tpchChanges } from "./changes";
import { tpchData } from "./data";
import { tpchQueries } from "./queries";
import { TPCH_SCHEMA } from "./schema";

const scale = 0.01;
const size = 600;
const ROUNDS = 4;

test("all 22 TPC-H queries refresh fast and stay right", { timeout: 300_000 }, async () => {
  const { db, run } = await testDatabase();
  await run(TPCH_SCHEMA);
  await run(tpchData(scale));
  const queries = Object.entries(tpchQueries(scale));
  expect(queries).toHaveLength(22);

  const answers = new Map(queries.map(([name]) => [name, new Set()]));
  async function check(name, query, round) {
    const answer = await run(query);
    // In order, since a view keeps its query's ORDER BY.
    expect.soft(await run(`SELECT * FROM ${name}`), `${name} in round ${round}`).toEqual(answer);
    answers.get(name)?.add(JSON.stringify(answer));
  }

  for (const [name, query] of queries) {
    await createView(db, { name, query, refresh: "fast" });
    await check(name, query, 0);
  }
  for (let round = 1; round <= ROUNDS; round++) {
    await run(tpchChanges({ scale, round, size }));
    for (const [name, query] of queries) {
      expect(await refreshView(db, name)).toMatchObject({ method: "fast" });
      await check(name, query, round);
    }
  }
  // A view whose answer hardly moves would pass without being maintained.
  for (const [name, seen] of answers)
    expect.soft(seen.size, `answers of ${name}`).toBeGreaterThanOrEqual(ROUNDS);
});
