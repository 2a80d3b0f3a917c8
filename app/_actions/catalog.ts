"use server";

import { z } from "zod";
import { runRoundsOnce } from "@/server/maintenance/rounds/run-once";
import { upgrade } from "@/server/upgrade/upgrade";
import { operation } from "../_server/operation";

export const installAction = operation("admin", z.object({ allowPublication: z.boolean() }), upgrade, {
  needsCatalog: false,
});

export const runRoundsAction = operation("operator", z.void(), (db) => runRoundsOnce(db));
