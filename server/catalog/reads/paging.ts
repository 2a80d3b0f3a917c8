import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";

export interface PageRequest {
  page?: number;
  /** Instead of the list's own. Such a list is counted to its end. */
  pageSize?: number;
  /** Part of a name, in any case. */
  search?: string;
  order?: string;
}

export interface Page<Row> {
  rows: Row[];
  total: number;
  /** The count stopped at `total`, and there are more. */
  hasMore?: boolean;
  /** The last page, if the one asked for lies beyond it. */
  page: number;
  pageSize: number;
  /** Differs between answers to different requests. */
  selection: string;
}

interface Listing {
  /** A FROM clause, with any WHERE, whose rows have an `id`. */
  from: SQL;
  /** It must leave no ties. */
  order: SQL;
  /** Selects the row whose id is `listed.id`. It runs only for the rows on the page. */
  row: SQL;
  pageSize?: number;
  /** It grows with time, so it is counted only so far past the page. */
  isHistory?: boolean;
}

const COUNTED_AHEAD = 1000;

export async function readPage<Row>(
  db: Executor,
  request: PageRequest,
  { from, order, row, pageSize: usualSize = 25, isHistory }: Listing,
): Promise<Page<Row>> {
  const { pageSize = usualSize } = request;
  const before = (Math.max(1, request.page ?? 1) - 1) * pageSize;
  const most = isHistory && !request.pageSize ? before + COUNTED_AHEAD : null;
  const { found } = await queryRow<{ found: number }>(
    db,
    sql`SELECT count(*) AS found FROM (SELECT FROM ${from} LIMIT ${most}::bigint + 1) AS counted`,
  );
  const total = Math.min(found, most ?? found);
  const page = Math.max(1, Math.min(request.page ?? 1, Math.ceil(total / pageSize)));
  const rows = await queryRows<Row>(
    db,
    sql`SELECT shown.*
        FROM unnest(ARRAY(SELECT id FROM ${from} ORDER BY ${order}
                          LIMIT ${pageSize}::integer OFFSET ${(page - 1) * pageSize}::bigint))
               WITH ORDINALITY AS listed (id, place),
             LATERAL (${row} OFFSET 0) AS shown
        ORDER BY listed.place`,
  );
  return { rows, total, hasMore: found > total, page, pageSize, selection: JSON.stringify(request) };
}

/** Not LIKE, in which the underscores of most names would be wildcards. */
export function nameHas(name: SQL, { search }: PageRequest): SQL {
  return search ? sql`strpos(lower(${name}), lower(${search}::text)) > 0` : sql`true`;
}

/** Views by id and name, to filter and order by, at a small part of the cost of tidemark.view_name(). */
export const namedViews = sql`(
  SELECT v.id, v.retention_period, coalesce((
    SELECT c.relnamespace::regnamespace || '.' || quote_ident(c.relname) COLLATE "default"
    FROM pg_catalog.pg_class c WHERE c.oid = v.relation), v.created_name) AS name
  FROM tidemark.mviews v) AS named`;
