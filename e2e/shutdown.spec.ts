import { expect, test } from "./support/fixtures";
import { button, fillNewView } from "./support/steps";

test("stopping the server ends a create that the dashboard started, and leaves no half-made view", async ({
  page,
  database,
  server,
  visit,
}) => {
  const sleeping = (): Promise<unknown> =>
    database.sql(
      // A build's watchman sleeps too.
      "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database() AND query !~ 'watch_build'",
    );
  await visit("/views/new");
  await fillNewView(page, {
    name: "slow",
    query: "SELECT pg_sleep(600)::text AS nothing",
    method: "COMPLETE",
  });
  await button(page, "Create").click();
  await expect.poll(sleeping).toBe(1);

  await server.stop();
  expect(await sleeping()).toBe(0);
  expect(await database.sql("SELECT count(*) FROM tidemark.views")).toBe(0);
});
