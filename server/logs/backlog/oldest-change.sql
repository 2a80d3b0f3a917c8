-- When the oldest change that is pending at a position was made; NULL if there is none.
--
-- Ids are assigned in time order, but a transaction may write long after it got its id. So in each stone
-- this hops along the index over the first row of the first few transactions of each pending range.
-- A stone that cannot be read may hold anything since the position.
CREATE OR REPLACE FUNCTION tidemark.oldest_change(log_id integer, p tidemark.log_position) RETURNS timestamptz
LANGUAGE plpgsql STABLE AS $$
DECLARE
  hops constant text := $sql$
    WITH RECURSIVE hop (low, high, at, n) AS (
      SELECT low, high, timestamptz 'infinity', 0 FROM tidemark.xid_ranges($1, true)
      UNION ALL
      SELECT (first.xid::text::numeric + 1)::text::xid8, hop.high, first.at, hop.n + 1
      FROM hop, LATERAL (
        SELECT r.xid, r.at FROM %s AS r
        WHERE r.xid >= hop.low AND r.xid < hop.high AND tidemark.is_pending(r.xid, r.seq, $1) IS TRUE
        ORDER BY r.xid LIMIT 1
      ) AS first
      WHERE hop.n < 20
    ) SELECT min(at) FROM hop$sql$;
BEGIN
  p := tidemark.in_log(log_id, p);
  RETURN (
    SELECT nullif(min(coalesce(tidemark.peek(format(hops, s.stone), p)::timestamptz, p.taken_at)), 'infinity')
    FROM tidemark.unconsumed_stones(log_id, p) AS s
  );
END $$;
