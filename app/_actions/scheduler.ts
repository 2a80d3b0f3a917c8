"use server";

import { z } from "zod";
import { setSchedulerSettings } from "@/server/maintenance/refresher/settings";
import { alterView } from "@/server/views/alter";
import { approveRebuild } from "@/server/views/rebuild/approve";
import { cancelRefresh } from "@/server/views/running/cancel";
import { named, schedule } from "../_parts/action-inputs";
import { operation } from "../_server/operation";

export const scheduleAction = operation(
  "operator",
  named.extend({ ...schedule, paused: z.boolean().optional() }),
  (db, { view, ...changes }) => alterView(db, view, changes),
);

export const cancelRefreshAction = operation("operator", named, (db, { view }) => cancelRefresh(db, view));

export const approveRebuildAction = operation("operator", named, (db, { view }) => approveRebuild(db, view));

export const pauseSchedulerAction = operation(
  "operator",
  z.object({ paused: z.boolean() }),
  setSchedulerSettings,
);

export const setSchedulerAction = operation("admin", z.record(z.string(), z.string()), setSchedulerSettings);
