import { expect, test } from "vitest";
import { diamond, TRANSFER } from "../../testing/diamond";
import { createView } from "../create";

const LAGS = `SELECT substr(name, 8) AS name, state, round(extract(epoch FROM own_lag) / 3600)::int AS own,
  round(extract(epoch FROM inherited_lag) / 3600)::int AS inherited, lag = own_lag + inherited_lag AS adds_up FROM tidemark.views`;

test("a change counts from when it was made, as inherited lag, until it has come up through every view", async () => {
  const { db, run, value } = await diamond();
  await createView(db, { name: "above", query: "SELECT total FROM credits" });
  const lags = async () => {
    const all = await run(`${LAGS} WHERE name ~ 'entries|credits|above' ORDER BY id`);
    expect(await run(`${LAGS} WHERE id = tidemark.view_id('above')`)).toEqual([all.at(-1)]);
    expect(all.every((view) => view.adds_up)).toBe(true);
    return all.map(({ name, state, own, inherited }) => `${name} ${state} ${own}+${inherited}`).join(", ");
  };
  expect(await value("SELECT max(lag)::text FROM tidemark.views")).toBe("00:00:00");

  await run(`${TRANSFER}; UPDATE tidemark.log_1 SET at = at - interval '3 hours'`);
  expect(await lags()).toBe("entries stale 3+0, credits stale 0+3, above stale 0+3");
  expect(await value("SELECT state_reason FROM tidemark.views WHERE name = 'public.above'")).toContain(
    "public.entries",
  );
  for (let round = 0; round < 4; round++) await run(`${TRANSFER}; SELECT tidemark.refresh('entries')`);
  expect(await lags()).toBe("entries fresh 0+0, credits stale 0+3, above stale 0+3");
  expect(await value("SELECT count(*) FROM tidemark.passed_changes")).toBe(2);
  await run("SELECT tidemark.refresh('credits')");
  expect(await lags()).toBe("entries fresh 0+0, credits fresh 0+0, above stale 0+3");
  await run("SELECT tidemark.refresh('above')");
  expect(await lags()).toBe("entries fresh 0+0, credits fresh 0+0, above fresh 0+0");
});

test("a view is not fresh while one beneath it cannot tell", async () => {
  const { db, value } = await diamond({ refresh: "complete" });
  await createView(db, { name: "above", query: "SELECT total FROM credits" });
  expect(
    await value(
      `SELECT concat_ws(' ', state, own_lag, inherited_lag > '0') FROM tidemark.views WHERE name = 'public.above'`,
    ),
  ).toBe("unknown 00:00:00 t");
});
