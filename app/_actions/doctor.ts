"use server";

import { z } from "zod";
import { REPAIRABLE_CODES } from "@/server/logs/doctor/diagnose";
import { repairAll } from "@/server/logs/doctor/repair";
import { operation } from "../_server/operation";

const id = z.int32().nullable();

/** Repairs the findings that were confirmed, and none that has appeared since. */
export const repairAction = operation(
  "admin",
  z.array(z.object({ code: z.enum(REPAIRABLE_CODES), subject: z.string(), viewId: id, logId: id })),
  (db, findings) => repairAll(db, findings),
);
