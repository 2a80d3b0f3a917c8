import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../database/connect";
import { databaseClock } from "../../maintenance/clock";
import { runRoundsOnce } from "../../maintenance/rounds/run-once";
import { samplerJob } from "../../maintenance/samples/job";
import { SERIES } from "../../maintenance/samples/series";
import { closedPort } from "../../testing/closed-port";
import { testDatabase } from "../../testing/database";
import { loggedOrders } from "../../testing/logged-orders";
import { checkAlerts } from "../alerts/check";
import { verifyNext } from "../verify/job";
import { setVerifyEvery } from "../verify/schedule";
import { scrapeAll } from "./scrape";

const samplesOf = async (databases, withinMs = 30_000) =>
  (await (await scrapeAll(databases, withinMs)).metrics()).split("\n").filter((line) => /^\w/.test(line));
const namesIn = (text) => [...new Set(text.match(/\btidemark_\w+/g))].sort();

test("every metric that the rules or the manual name has a value, and an old sample has none", async () => {
  const t = await loggedOrders(['"a ""b"" \\c"']);
  const context = { db: t.db, clock: databaseClock };
  await t.insert(3);
  await setVerifyEvery(t.db, '"a ""b"" \\c"', "1h");
  await verifyNext(context);
  await runRoundsOnce(t.db);
  await t.run("SELECT tidemark.record_failure(1, NULL, '53100', 'disk full', 1)");
  for (const series of SERIES) await samplerJob(context, series, 10_000).run();
  await checkAlerts(context, "one");
  const samples = await samplesOf([{ name: "shop", db: t.db }]);
  expect(samples).toEqual(
    expect.arrayContaining([
      String.raw`tidemark_view_pending_rows{database="shop",view="public.\"a \"\"b\"\" \\c\""} 3`,
      'tidemark_log_rows{database="shop",table="public.orders"} 3',
      'tidemark_views{database="shop",state="stale"} 1',
      'tidemark_schedulers_alive{database="shop"} 0',
    ]),
  );
  const exported = namesIn(samples.join("\n"));
  expect(exported).toEqual(
    expect.arrayContaining(namesIn(readFileSync("docs/prometheus-rules.yml", "utf8"))),
  );
  expect(exported).toEqual(namesIn(readFileSync("docs/monitoring.md", "utf8")));

  await t.run("UPDATE tidemark.view_samples SET sampled_at = sampled_at - interval '1 hour'");
  expect((await samplesOf([{ name: "shop", db: t.db }])).join()).not.toContain("tidemark_view_lag_seconds");
});

test("a database that is down, hangs or has no catalog is shown as such beside the rest", async () => {
  const silent = createServer();
  await once(silent.listen(0, "127.0.0.1"), "listening");
  const [down, hung] = [closedPort, silent.address().port].map((port) =>
    connect(`postgres://dba@127.0.0.1:${port}/shop`),
  );
  onTestFinished(async () => {
    await Promise.all([down, hung].map((db) => db.$client.end({ timeout: 0 })));
    silent.close();
  });
  const [bare, sound] = [(await testDatabase({ installed: false })).db, (await testDatabase()).db];
  const samples = await samplesOf(
    Object.entries({ down, hung, bare, sound }).map(([name, db]) => ({ name, db })),
    2500,
  );
  const values = (metric) =>
    samples.filter((line) => line.startsWith(metric)).map((line) => Number(line.at(-1)));
  expect(values("tidemark_database_up")).toEqual([0, 0, 1, 1]);
  expect(values("tidemark_catalog_readable")).toEqual([0, 0, 0, 1]);
  expect(values("tidemark_schedulers_alive")).toEqual([0]);
});
