"use server";

import { z } from "zod";
import { setLogPolicy, setSystemPolicy } from "@/server/logs/policy/policy";
import { operation } from "../_server/operation";

/** Without a log, the settings are those of all logs. A lower cap can release views, hence the role. */
export const setPolicyAction = operation(
  "admin",
  z.object({ logId: z.int32().optional(), changes: z.record(z.string(), z.string()) }),
  async (db, { logId, changes }) => {
    await (logId === undefined ? setSystemPolicy(db, changes) : setLogPolicy(db, logId, changes));
  },
);
