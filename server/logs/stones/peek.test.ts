import { expect, test } from "vitest";
import { NEW_ORDER, shop } from "../../testing/shop";

test("monitoring at SERIALIZABLE aborts no writer, and calls no stale view fresh", async () => {
  const { run, session } = await shop();
  const serializable = "BEGIN ISOLATION LEVEL SERIALIZABLE";
  const writer = session();
  await run(`CREATE TABLE rates AS SELECT 1 AS rate; ${NEW_ORDER}`);
  // One conflict is harmless. A reader of the log would give the writer the second.
  await writer(`${serializable}; TABLE rates`);
  await run(`${serializable}; UPDATE rates SET rate = 2; COMMIT`);
  expect(await run(`${serializable}; TABLE tidemark.logs; TABLE tidemark.views`)).toMatchObject([
    { state: "stale" },
  ]);
  await run("COMMIT");
  await writer(`${NEW_ORDER}; COMMIT`);
});
