import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { runStatements } from "../../views/install-plan";
import { type Description, describeView, type Grant } from "./describe";
import { commentOn } from "./traits";

/** Gives `copy` the original's owner, grants and comments, and nothing that default privileges added. */
export async function copyAccess(tx: Executor, original: Description, copy: string): Promise<void> {
  await tx.execute(sql.raw(`ALTER TABLE ${copy} OWNER TO ${original.owner}`));
  const { isMaterialized, grants: defaults } = await describeView(tx, copy);
  const { me } = await queryRow<{ me: string }>(tx, sql`SELECT quote_ident(current_user) AS me`);
  // PostgreSQL records who made each grant, and revokes by it.
  const grant = ({ privilege, grantor, grantee, isGrantable }: Grant, column = ""): string =>
    `SET LOCAL ROLE ${grantor}; GRANT ${privilege} ${column} ON ${copy} TO ${grantee}${isGrantable ? " WITH GRANT OPTION" : ""}`;
  const holders = new Set([original.owner, ...(defaults ?? []).map(({ grantee }) => grantee)]);
  await runStatements(tx, [
    ...commentOn(`${isMaterialized ? "MATERIALIZED " : ""}VIEW ${copy}`, original.comment),
    ...original.columns.flatMap(({ name, comment }) => commentOn(`COLUMN ${copy}.${name}`, comment)),
    `SET LOCAL ROLE ${original.owner}`,
    ...(original.grants || defaults ? [`REVOKE ALL ON ${copy} FROM ${[...holders].join(", ")}`] : []),
    ...(!original.grants && defaults ? [`GRANT ALL ON ${copy} TO ${original.owner}`] : []),
    ...(original.grants ?? []).map((each) => grant(each)),
    ...original.columns.flatMap(({ name, grants }) => grants.map((each) => grant(each, `(${name})`))),
    `SET LOCAL ROLE ${me}`,
  ]);
}
