import { sql } from "drizzle-orm";
import { OLDEST_SERVER_VERSION } from "../catalog/install";
import { requirePublicationConsent } from "../catalog/publications";
import { catalogRefusal, catalogStatus } from "../catalog/status";
import { type Executor, queryRow } from "../database/connect";
import { describeError } from "../errors";
import { advised, type Check, failed, passed } from "./check";
import { checkRights, readRoles } from "./rights";
import { checkSchemas } from "./schemas";
import { checkTables } from "./tables";

export interface Intent {
  /** The tables that views will read. Without any, others' tables are listed as advice. */
  tables?: string[];
  /** Where views will be created. By default the current schema. */
  schemas?: string[];
}

async function checkServer(db: Executor): Promise<Check> {
  const { number, version, isStandby, isReadOnly } = await queryRow<{
    number: number;
    version: string;
    isStandby: boolean;
    isReadOnly: boolean;
  }>(
    db,
    sql`SELECT current_setting('server_version_num')::int AS number, pg_is_in_recovery() AS "isStandby",
          split_part(current_setting('server_version'), ' ', 1) AS version,
          current_setting('transaction_read_only')::boolean AS "isReadOnly"`,
  );
  const server = `PostgreSQL ${version}`;
  if (number < OLDEST_SERVER_VERSION)
    return failed("server", `${server} is too old: Tidemark needs 15 or later.`);
  if (isStandby) return failed("server", `${server} is a standby. Connect to the primary.`);
  if (isReadOnly)
    return failed("server", `${server} is read-only here: default_transaction_read_only is on.`);
  return passed("server", `${server}, primary`);
}

async function checkCatalog(db: Executor): Promise<Check> {
  const { state, version } = await catalogStatus(db);
  if (state === "current") return passed("catalog", `version ${version}`);
  const { message, hint } = catalogRefusal(state);
  return (state === "newer" ? failed : advised)("catalog", `${message} ${hint}`);
}

function checkPublications(db: Executor): Promise<Check[]> {
  return requirePublicationConsent(db, {}).then(
    () => [],
    (error: unknown) => [advised("publication", describeError(error).message)],
  );
}

/** Whether Tidemark can work here, before or after the install. It changes nothing. */
export async function preflight(db: Executor, { tables = [], schemas }: Intent = {}): Promise<Check[]> {
  const server = await checkServer(db);
  if (server.status === "failed") return [server];
  const roles = await readRoles(db);
  return [
    server,
    ...(roles.isOwner ? [await checkCatalog(db)] : []),
    ...(await checkRights(db, roles)),
    ...(await checkSchemas(db, roles, schemas)),
    ...(await checkTables(db, roles, tables)),
    ...(await checkPublications(db)),
  ];
}
