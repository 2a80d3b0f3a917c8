"use server";

import { z } from "zod";
import { resumeCapture, stopCapture } from "@/server/logs/stop/stop";
import { operation } from "../_server/operation";

const ofTable = z.object({ table: z.string() });

/** It releases every view that reads the table, hence the role. */
export const stopCaptureAction = operation("admin", ofTable, (db, { table }) => stopCapture(db, table));

export const resumeCaptureAction = operation("admin", ofTable, (db, { table }) => resumeCapture(db, table));
