import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { realTimeShop } from "../../testing/real-time";
import { everyKindOfWrite, NEW_ORDER, SALES, SHOP, shop } from "../../testing/shop";
import { expectEqualsQuery } from "../../testing/views";
import { createView } from "../../views/create";
import { refreshView } from "../../views/refresh";
import { diagnose } from "../doctor/diagnose";

const STOP = "SELECT tidemark.stop_capture('orders')";
const RESUME = "SELECT tidemark.resume_capture()";
const LOGGED = "SELECT row_count FROM tidemark.logs WHERE table_name = 'public.orders'";
const OBSTACLE = "SELECT obstacle FROM tidemark.inspect_view(1)";

test("a stop waits for nobody, holds through other changes, and says so until a FAST view is rebuilt", async () => {
  const { db, run, value, session, check } = await shop({ refresh: "fast" });
  const [writer, jam] = [session(), session()];
  await writer("BEGIN; LOCK orders");
  await jam(`BEGIN; SELECT FROM tidemark.mlogs FOR UPDATE; LOCK tidemark.log_1, tidemark.log_2`);
  await run("SET lock_timeout = '1ms'");
  expect(await value("SELECT tidemark.stop_capture()")).toHaveLength(2);
  expect(await value(STOP)).toEqual([]);
  await writer(`${everyKindOfWrite()}; COMMIT`);
  await jam("ROLLBACK");

  await createView(db, { name: "notes", query: "SELECT note FROM orders" });
  await run(`ALTER TABLE orders RENAME total TO amount; RESET lock_timeout`);
  await refreshView(db, "sales");
  await run(NEW_ORDER);
  expect(await value(LOGGED)).toBe(0);
  expect(
    await run(
      "SELECT DISTINCT state, state_reason ~ 'is stopped' AS says, last_refresh_scn FROM tidemark.views",
    ),
  ).toEqual([{ state: "needs complete refresh", says: true, last_refresh_scn: null }]);
  expect((await diagnose(db)).filter(({ code }) => code === "capture_stopped")).toHaveLength(2);

  await run(RESUME);
  expect(await refreshView(db, "sales")).toMatchObject({
    method: "complete",
    reason: expect.stringContaining("was stopped"),
  });
  await run(NEW_ORDER);
  expect(await check()).toMatchObject({ log_rows: 1 });
});

test("a real-time view is right while capture is stopped, and after", async () => {
  const { run, value } = await shop({ realTime: true });
  const wayAfter = async (statement) => {
    await run(statement);
    await run(NEW_ORDER);
    await expectEqualsQuery(run, "sales", SALES);
    return value("SELECT current_setting('tidemark.last_read')");
  };
  expect(await wayAfter(STOP)).toMatch(/query: capture of public.orders is stopped/);
  expect(await wayAfter(RESUME)).toMatch(/query/);
  expect(await wayAfter("SELECT tidemark.refresh('sales')")).toMatch(/^(delta|merge)/);
});

const PARTITIONED = SHOP.replace(
  "discount int, note text);",
  "discount int, note text) PARTITION BY RANGE (id); CREATE TABLE rest PARTITION OF orders DEFAULT;",
);

test.each([
  ["stays open", SHOP, NEW_ORDER, "COMMIT"],
  ["is prepared", SHOP, `${NEW_ORDER}; PREPARE TRANSACTION 'unlogged'`, "COMMIT PREPARED 'unlogged'"],
  ["went to a partition", PARTITIONED, NEW_ORDER.replace("orders", "rest"), "COMMIT"],
])(
  "an unlogged write that %s past the resume and a refresh is not lost",
  async (_, schema, write, commit) => {
    const { run, value, session, check } = await shop({}, schema);
    const [writer, later] = [session(), session()];
    await run(STOP);
    await writer(`BEGIN; ${write}`);
    await run(RESUME);
    await check("force");
    expect(await value(OBSTACLE)).toContain("may still be open");
    await writer(commit);
    await later(`BEGIN; ${NEW_ORDER}`);
    await check("force");
    await later("COMMIT");
    expect(await check()).toMatchObject({ log_rows: 1 });
  },
);

test("a refresh that is under way from before the stop until after the resume is not built upon", async () => {
  const { run, session, check } = await shop();
  const refresher = session();
  await refresher("BEGIN; SELECT tidemark.refresh('sales')");
  for (const statement of ["SET lock_timeout = '1ms'", STOP, NEW_ORDER, RESUME]) await run(statement);
  await refresher("COMMIT");
  expect(await check("force")).toMatchObject({ method: "complete" });
});

test("an old snapshot is told of a stop, and is not trusted after a resume", async () => {
  const { run, session, check } = await shop();
  const [old, writer] = [session(), session()];
  await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  await run(STOP);
  expect(await old(`${NEW_ORDER}; ${OBSTACLE}`)).toEqual([
    { obstacle: "capture of public.orders is stopped" },
  ]);
  await old("COMMIT");

  await writer(`BEGIN; ${NEW_ORDER}`);
  await run(RESUME);
  await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  await writer("COMMIT");
  await old("SELECT tidemark.refresh('sales'); COMMIT");
  expect(await check("force")).toMatchObject({ method: "complete" });
  await check();
});

test("an old snapshot sees its own write, made after the triggers were disabled", async () => {
  const { run, session, read } = await realTimeShop();
  const old = session();
  await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  await run("ALTER TABLE orders DISABLE TRIGGER USER");
  await old(NEW_ORDER);
  expect(await read(old)).toContain("altered after this transaction began");
});

test("a refresh in the transaction that resumes is not built upon", async () => {
  const { run, session, check } = await shop();
  await run(STOP);
  await run(`BEGIN; ${RESUME}; SELECT tidemark.refresh('sales')`);
  await session()(NEW_ORDER);
  await run("COMMIT");
  expect(await check("force")).toMatchObject({ method: "complete" });
});

test("a refresh that waits for its turn holds no log that a resume needs, which could deadlock", async () => {
  const { db, run, session, value } = await testDatabase();
  await run("CREATE TABLE a (n int); CREATE TABLE b (n int)");
  await createView(db, { name: "stamped", query: "TABLE a", log: "timestamp" });
  await createView(db, { name: "paired", query: "SELECT a.n FROM a JOIN b USING (n)" });
  await run("SELECT tidemark.stop_capture(); ALTER TABLE b RENAME n TO m");
  const holder = session();
  await holder("BEGIN; SELECT FROM tidemark.mview_states WHERE view_id = 2 FOR UPDATE");
  const refreshing = session()("SELECT FROM tidemark.refresh('paired')");
  const waiting =
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
  await expect.poll(() => value(waiting)).toBe(1);
  expect(await value(`SET lock_timeout = '2s'; ${RESUME}`)).toEqual(["public.a", "public.b"]);
  await holder("COMMIT");
  await refreshing;
});
