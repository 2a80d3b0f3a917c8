import { sql } from "drizzle-orm";
import { MOST_RECORDS_COUNTED } from "./format";

const MOMENTS = 20;
const NEIGHBOURS = 5;

const times = sql`SELECT started_at FROM tidemark.refresh_stats WHERE view_id = named.id`;

/**
 * The refresh records of view `named`, and when the oldest was made. A view with a short lag has millions, so
 * a long history is estimated from how closely the records follow each other at evenly spaced moments.
 */
export const keptRecords = sql`LATERAL (
  SELECT oldest, CASE WHEN counted < ${MOST_RECORDS_COUNTED}::integer THEN counted ELSE greatest(counted, (
           SELECT round(avg(near.rate) * extract(epoch FROM newest - oldest))
           FROM generate_series(1, ${MOMENTS}::integer) AS n,
                LATERAL (SELECT oldest + (newest - oldest) * (n - 0.5) / ${MOMENTS}::integer) AS moment (at),
                LATERAL (SELECT (count(*) - 1) / nullif(extract(epoch FROM max(started_at) - min(started_at)), 0) AS rate
                         FROM ((${times} AND started_at <= at ORDER BY started_at DESC LIMIT ${NEIGHBOURS}::integer)
                               UNION ALL
                               (${times} AND started_at > at ORDER BY started_at LIMIT ${NEIGHBOURS}::integer)) AS around) AS near
         ))::bigint END AS records
  FROM (SELECT (${times} ORDER BY started_at LIMIT 1) AS oldest, (${times} ORDER BY started_at DESC LIMIT 1) AS newest,
               (SELECT count(*) FROM (${times} ORDER BY started_at LIMIT ${MOST_RECORDS_COUNTED}::integer) AS first) AS counted
        OFFSET 0) AS ends
) AS kept`;
