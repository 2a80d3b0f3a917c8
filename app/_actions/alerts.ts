"use server";

import { z } from "zod";
import { ALERT_KINDS } from "@/server/monitoring/alerts/kinds";
import { mute, unmute } from "@/server/monitoring/alerts/mute";
import { parseVerifyEvery, setVerifyEvery } from "@/server/monitoring/verify/schedule";
import { operation } from "../_server/operation";

export const muteAction = operation(
  "operator",
  z.object({
    kind: z.enum(ALERT_KINDS).optional(),
    subject: z.string().optional(),
    duration: z.string(),
    reason: z.string(),
  }),
  mute,
);

export const unmuteAction = operation("operator", z.object({ id: z.int32() }), (db, { id }) =>
  unmute(db, id),
);

export const verifyEveryAction = operation(
  "operator",
  z.object({ view: z.string(), every: z.string() }),
  async (db, { view, every }) => setVerifyEvery(db, view, await parseVerifyEvery(db, every)),
);
