import { afterEach, expect, test, vi } from "vitest";
import { connect, disconnect } from "../database/connect";
import { closedPort } from "../testing/closed-port";
import { testDatabase } from "../testing/database";
import { HEARTBEAT } from "../testing/heartbeat";
import { createView } from "../views/create";
import { Fleet } from "./fleet";
import { summarise } from "./summary";

afterEach(() => void vi.useRealTimers());

const states = (rows) => rows.map(({ name, state }) => `${name}: ${state}`);

test("each database is judged by itself, worst first, and one that hangs is asked once", async () => {
  const [well, empty, bare] = [
    await testDatabase(),
    await testDatabase(),
    await testDatabase({ installed: false }),
  ];
  await well.run("CREATE TABLE sales (amount integer)");
  await well.run(HEARTBEAT);
  await createView(well.db, { name: "total", query: "SELECT sum(amount) FROM sales" });
  const down = connect(`postgres://dba@127.0.0.1:${closedPort}/shop`);
  const pools = { well: well.db, empty: empty.db, bare: bare.db, down };
  const hang = vi.fn(() => new Promise(() => {}));
  const fleet = new Fleet((name) => (name in pools ? summarise(pools[name]) : hang()));
  const read = () => fleet.read(["hanging", ...Object.keys(pools)]);
  await expect
    .poll(async () => states(await read()), { timeout: 30_000 })
    .toEqual([
      "down: Unreachable",
      "bare: Not installed",
      "hanging: Checking",
      "empty: No views",
      "well: OK",
    ]);
  expect((await read()).at(-1)).toMatchObject({ views: 1, concerns: 0 });
  expect(hang).toHaveBeenCalledOnce();
  await disconnect(down);
});

test("an old summary is not shown as the present one", async () => {
  const answer = vi.fn(() => new Promise(() => {})).mockResolvedValueOnce({ severity: "good", state: "OK" });
  const fleet = new Fleet(answer);
  expect(states(await fleet.read(["shop"]))).toEqual(["shop: OK"]);
  vi.setSystemTime(Date.now() + 61_000);
  expect(states(await fleet.read(["shop"]))).toEqual(["shop: Checking"]);
});
