import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { Dice } from "../../testing/dice";
import { refreshAndCompare } from "../../testing/views";
import { createView } from "../../views/create";

/** Stands for the clock, which a test cannot move by months. */
const NOW = "(SELECT at FROM clock)";

test.each([
  `at > ${NOW}`,
  `at = ${NOW}`,
  `at::date >= ${NOW}::date - 7`,
  `date(local) = ${NOW}::date`,
  `date_trunc('month', at) = date_trunc('month', ${NOW})`,
  `date_trunc('week', at AT TIME ZONE 'Pacific/Kiritimati') < ${NOW}`,
  `at + interval '1 month' > ${NOW}`,
  `at - interval '5 hours' + interval '2 days' <= ${NOW}`,
  `day + 30 > ${NOW}::date`,
  `${NOW} - at < interval '1 year'`,
  `${NOW} - local > interval '36 hours'`,
  `${NOW}::date - day <> 30`,
])("only an index on the time column is needed to follow %s", async (test) => {
  const { db, run } = await testDatabase();
  await run(`ALTER DATABASE ${(await run("SELECT current_database() AS name"))[0].name} SET TimeZone = 'America/St_Johns';
    SET TimeZone = 'America/St_Johns';
    CREATE TABLE events AS SELECT at, at::timestamp AS local, at::date AS day
    FROM generate_series(timestamptz '2019-01-01', '2021-06-01', '5 hours') at UNION ALL VALUES (NULL::timestamptz, NULL::timestamp, NULL::date);
    CREATE TABLE clock AS SELECT timestamptz '2020-02-20' AS at`);
  const query = `SELECT ${test} AS outcome, count(*) FROM events GROUP BY 1`;
  const { explanation } = await createView(db, { name: "v", query, refresh: "fast" });
  expect(explanation.indexes).toEqual([expect.stringMatching(/ON public.events \("(at|local|day)"\)/)]);

  const dice = new Dice(1);
  const moves = dice.times(25, 25, () => `at + interval '${dice.pick([5, 5, 20, 200, 900, -15])} hours'`);
  for (const move of [...moves, "NULL", "'2020-11-01'"]) {
    await run(`UPDATE clock SET at = ${move}`);
    await refreshAndCompare(run, "v", query);
  }
});
