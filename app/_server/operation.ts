import type { z } from "zod";
import type { Action } from "@/components/data/job";
import { guardedAction } from "@/server/auth/guard";
import type { Role } from "@/server/auth/roles";
import { requireCatalog } from "@/server/catalog/status";
import { actingAs } from "@/server/database/acting-as";
import type { Database } from "@/server/database/connect";
import { startJob } from "./jobs";
import { pool } from "./pool";

/**
 * A server action that authorises, parses its input, and runs one operation as a job, in the caller's name.
 * A viewer changes nothing; an operator refreshes, purges and sets retention; what takes SQL, drops or
 * releases is an admin's.
 */
export function operation<Schema extends z.ZodType, Data>(
  role: Role,
  schema: Schema,
  run: (db: Database, input: z.output<Schema>) => Promise<Data>,
  { needsCatalog = true } = {},
): Action<z.input<Schema>, Data> {
  return guardedAction(role, schema, (input, person, database) =>
    startJob(person, async () => {
      const db = pool(database, "actions");
      if (needsCatalog) await requireCatalog(db);
      return run(actingAs(db, person.name), input);
    }),
  );
}
