"use server";

import { randomUUID } from "node:crypto";
import { z } from "zod";
import { cancelPurge } from "@/server/logs/purge/cancel";
import { runPurge } from "@/server/logs/purge/run";
import { startPurge } from "@/server/logs/purge/start";
import { analyseLog } from "@/server/logs/watermark/analyse";
import { operation } from "../_server/operation";

/** One analysis confirms one purge: sending its request id again finds the same run. */
export const analyseAction = operation("viewer", z.object({ logId: z.int32() }), async (db, { logId }) => ({
  ...(await analyseLog(db, logId)),
  requestId: randomUUID(),
}));

export const purgeAction = operation(
  "operator",
  z.object({ logId: z.int32(), ceiling: z.string().min(1), requestId: z.uuid() }),
  async (db, { logId, ...confirmed }) => {
    const runId = await startPurge(db, logId, confirmed);
    // The run records its own progress and failure, and the page polls that record.
    runPurge(db, runId).catch(() => undefined);
    return runId;
  },
);

export const cancelPurgeAction = operation("operator", z.object({ runId: z.int32() }), (db, { runId }) =>
  cancelPurge(db, runId),
);
