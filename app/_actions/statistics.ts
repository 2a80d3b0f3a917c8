"use server";

import { z } from "zod";
import { changeStatsLevel } from "@/server/views/statistics/level";
import { previewHistoryPurge, purgeHistory } from "@/server/views/statistics/purge";
import { operation } from "../_server/operation";

export const setStatsLevelAction = operation(
  "operator",
  z.object({ view: z.string().optional(), level: z.string() }),
  (db, { view, level }) => changeStatsLevel(db, view, level),
);

export const previewHistoryPurgeAction = operation(
  "operator",
  z.object({ view: z.string().optional(), olderThan: z.string() }),
  previewHistoryPurge,
);

export const purgeHistoryAction = operation(
  "operator",
  z.object({ cutoff: z.iso.datetime(), views: z.array(z.object({ id: z.int32() })) }),
  purgeHistory,
);
