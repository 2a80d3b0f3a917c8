import type { z } from "zod";
import type { Action } from "@/components/data/job";
import { guardedAction } from "@/server/auth/guard";
import { requireCatalog } from "@/server/catalog/status";
import type { Database } from "@/server/database/connect";
import { startJob } from "./jobs";
import { pool } from "./pool";

/** A server action that authorises, parses its input, and runs one operation as a job. */
export function operation<Schema extends z.ZodType, Data>(
  schema: Schema,
  run: (db: Database, input: z.output<Schema>) => Promise<Data>,
  { needsCatalog = true } = {},
): Action<z.input<Schema>, Data> {
  return guardedAction(schema, (input) =>
    startJob(async () => {
      const db = pool("actions");
      if (needsCatalog) await requireCatalog(db);
      return run(db, input);
    }),
  );
}
