import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../database/connect";
import { TidemarkError } from "../errors";

export interface PublicationConsent {
  /** The DBA accepts that a FOR ALL TABLES publication will export Tidemark's tables. */
  allowPublication?: boolean;
}

export async function requirePublicationConsent(db: Executor, consent: PublicationConsent): Promise<void> {
  if (consent.allowPublication) return;
  const [publication] = await queryRows<{ name: string }>(
    db,
    sql`SELECT quote_ident(pubname) AS name FROM pg_publication WHERE puballtables`,
  );
  if (!publication) return;
  throw new TidemarkError(
    "all_tables_published",
    `Publication ${publication.name} is FOR ALL TABLES. It would export Tidemark's tables, and a subscriber that lacks them would stop.`,
    "Publish named tables or schemas instead, or pass --allow-publication if every subscriber copes.",
  );
}
