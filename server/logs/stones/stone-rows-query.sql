-- The one query that finds a stone's pending, or else consumed, rows at position $1. Previews count it,
-- probes ask it for one row, and a purge deletes what it returns. A NULL limit means all.
CREATE OR REPLACE FUNCTION tidemark.stone_rows_query(stone text, pending boolean, max_rows bigint) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT format(
    $sql$SELECT found.* FROM tidemark.xid_ranges($1, %2$L) AS ids, LATERAL (
           SELECT r.ctid AS row_id, r.xid, r.seq, r.at, r.op, r.weight FROM %1$s AS r
           WHERE r.xid >= ids.low AND r.xid < ids.high AND tidemark.is_pending(r.xid, r.seq, $1) IS %4$s
           ORDER BY r.xid LIMIT %3$L
         ) AS found LIMIT %3$L$sql$,
    stone, pending, max_rows, pending::text)
$$;
