-- For each of some positions that has changes pending in a log: its place in the array, when the oldest of
-- them was made, and whether one is a marker (a TRUNCATE, or a change that could not be logged). It takes one
-- query a stone, however many positions there are.
--
-- Ids are assigned in time order, but a transaction may write long after it got its id. So in each stone
-- this hops along the index over the first row of the first few transactions of each pending range. No index
-- finds markers: they are sought in those rows and in the first thousand, and a refresh sees them all.
-- A stone that cannot be read may hold anything since the position.
CREATE OR REPLACE FUNCTION tidemark.log_backlog(log_id integer, positions tidemark.log_position[])
RETURNS TABLE (place integer, oldest_change timestamptz, has_marker boolean) LANGUAGE plpgsql STABLE ROWS 10
SET plan_cache_mode = auto AS $$
DECLARE
  hops constant text := $sql$
    WITH RECURSIVE reader AS MATERIALIZED (
      SELECT n, (snapshot, xid, seq, taken_at)::tidemark.log_position AS p
      FROM unnest(%2$L::tidemark.log_position[]) WITH ORDINALITY AS u (snapshot, xid, seq, taken_at, n)
      WHERE least(pg_snapshot_xmin(snapshot), xid) <= (SELECT r.xid FROM %1$s AS r ORDER BY r.xid DESC LIMIT 1)
    ), hop (n, p, low, high, at, weight, hops) AS (
      SELECT n, p, low, high, NULL::timestamptz, NULL::smallint, 0 FROM reader, tidemark.xid_ranges(p, true)
      UNION ALL
      SELECT n, p, (first.xid::text::numeric + 1)::text::xid8, high, first.at, first.weight, hops + 1
      FROM hop, LATERAL (
        SELECT r.xid, r.at, r.weight FROM %1$s AS r
        WHERE r.xid >= low AND r.xid < high AND tidemark.is_pending(r.xid, r.seq, p) IS TRUE
        ORDER BY r.xid LIMIT 1
      ) AS first
      WHERE hops < %3$s
    ), marker AS MATERIALIZED (
      SELECT xid, seq FROM (%4$s) AS r WHERE weight = 0
    )
    SELECT coalesce(json_agg(found), '[]') FROM (
      SELECT n, min(at) AS at,
             bool_or(weight = 0 OR (hops = 1 AND EXISTS (SELECT FROM marker m WHERE tidemark.is_pending(m.xid, m.seq, p)))) AS is_marked
      FROM hop WHERE hops > 0 GROUP BY n
    ) AS found$sql$;
  earliest tidemark.log_position;
BEGIN
  IF NOT EXISTS (SELECT FROM tidemark.unconsumed_stones(log_id, NULL)) THEN
    RETURN;
  ELSIF tidemark.is_timestamp_log(log_id) THEN
    positions := ARRAY(SELECT tidemark.in_log(log_id, p) FROM unnest(positions) AS p);
  END IF;
  SELECT * INTO earliest FROM unnest(positions) AS p ORDER BY least(pg_snapshot_xmin(p.snapshot), p.xid), p.taken_at LIMIT 1;
  RETURN QUERY
  SELECT found.n, min(found.at), bool_or(found.is_marked)
  FROM tidemark.unconsumed_stones(log_id, earliest) AS s,
       tidemark.peek(format(hops, s.stone, positions, least(20, 2 + 1000 / cardinality(positions)),
                            tidemark.stone_rows_query(s.stone, true, 1000)), earliest) AS answer,
       LATERAL (
         SELECT * FROM json_to_recordset(answer::json) AS (n integer, at timestamptz, is_marked boolean)
         UNION ALL
         SELECT p.ordinality::integer, p.taken_at, false FROM unnest(positions) WITH ORDINALITY AS p WHERE answer IS NULL
       ) AS found
  GROUP BY found.n;
END $$;
