import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { LOG_KINDS } from "../catalog/schema/views";
import { releaseView } from "../logs/release/release";
import { analyseLog, type LogAnalysis } from "../logs/watermark/analyse";
import { insertOrders, loggedOrders } from "../testing/logged-orders";
import { alterView } from "../views/alter";
import { startMaintenance } from "./service";
import { captureLog } from "./testing/fixtures";

const MB = 2 ** 20;
/** Each steady phase writes this many times what the log may hold. More makes a longer soak. */
const TURNOVERS = Number(process.env.SOAK_TURNOVERS ?? 2);
const LEVEL = 4 * MB;
const ROWS_AT_LEVEL = 50_000;
const PATIENTLY = { timeout: 120_000, interval: 200 };

test.each(LOG_KINDS)(
  "under steady writes a %s log stays level, names what holds it, and shrinks when that is dealt with",
  { timeout: 120_000 * (1 + TURNOVERS) },
  async (log) => {
    const t = await loggedOrders([]);
    await t.run("UPDATE tidemark.settings SET log_size_target = pg_size_bytes('12MB'), purge_pause_ms = 10");
    await t.addView("totals", { log, targetLag: "1 s" });
    await t.addView("report", { targetLag: "1 s" });
    const { logger, lines } = captureLog();
    const server = startMaintenance(t.db, { logger, logPurgeIntervalMs: 200, refreshIntervalMs: 200 });
    onTestFinished(server.stop);

    let written = 0;
    let isWriting = true;
    const writers = [t.session(), t.session()].map(async (session) => {
      for (; isWriting; await sleep(50)) {
        await session(insertOrders(300));
        written += 300;
      }
    });
    const stopWriting = (): Promise<unknown> => {
      isWriting = false;
      return Promise.all(writers);
    };
    onTestFinished(async () => void (await stopWriting()));
    const analysis = (): Promise<LogAnalysis> => analyseLog(t.db, "orders");
    const bytes = (): Promise<unknown> => t.value("SELECT bytes FROM tidemark.logs");
    const staysLevel = async (): Promise<void> => {
      for (let turn = 0; turn < TURNOVERS; turn++) {
        const until = written + ROWS_AT_LEVEL;
        await expect.poll(() => written, PATIENTLY).toBeGreaterThan(until);
        await expect.poll(bytes, PATIENTLY).toBeLessThan(LEVEL);
      }
    };
    await staysLevel();

    await alterView(t.db, "report", { targetLag: null });
    await expect
      .poll(async () => (await analysis()).readers[0]?.freedBytes, PATIENTLY)
      .toBeGreaterThan(LEVEL);
    expect(await analysis()).toMatchObject({ heldBy: "public.report" });

    // As pg_dump does, it locks every stone, so that releasing the laggard returns none of their space.
    const backup = t.session();
    const [{ pid } = {}] = await backup(
      "BEGIN; LOCK tidemark.log_1 IN ACCESS SHARE MODE; SELECT pg_backend_pid() AS pid",
    );
    await releaseView(t.db, "report");
    const blocked = await analysis();
    expect(blocked.heldBy).toBe("public.totals");
    expect(blocked.blockers[0]).toMatchObject({ pid, cause: "lock" });
    expect(Math.min(blocked.bytes, blocked.blockers[0]?.bytes ?? 0)).toBeGreaterThan(LEVEL / 2);

    await backup("COMMIT");
    await expect.poll(bytes, PATIENTLY).toBeLessThan(LEVEL);

    // A writer that stays open keeps only its own stone, while the others go on being recycled.
    await backup(`BEGIN; ${insertOrders(1)}`);
    written += 1;
    await staysLevel();
    expect((await analysis()).blockers[0]).toMatchObject({ pid, cause: "write" });
    await backup("COMMIT");

    await stopWriting();
    await server.stop();
    expect([await t.refresh("totals"), await t.refresh("report")]).toEqual(["fast", "complete"]);
    expect([await t.isRight("totals"), await t.isRight("report")]).toEqual([true, true]);
    await t.purgeByHand();
    expect([await t.logRows(), await t.value("SELECT count(*) FROM orders"), lines]).toEqual([
      0,
      written,
      [],
    ]);
  },
);
