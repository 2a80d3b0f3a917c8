-- The position that has consumed only what every one of `positions` has.
--
-- That is the one with the lowest SCN, with its own transaction cut to the least that the others have
-- of it. The snapshots are intersected rather than chosen from, which gives the same for real positions
-- and keeps a made-up one, such as a ceiling from a browser, from adding anything.
CREATE OR REPLACE FUNCTION tidemark.lowest_position(VARIADIC positions tidemark.log_position[])
RETURNS tidemark.log_position LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  lowest tidemark.log_position;
  below xid8;
  unfinished xid8[];
BEGIN
  SELECT (positions[n]).* INTO lowest
  FROM generate_subscripts(positions, 1) AS n ORDER BY tidemark.scn(positions[n]), n LIMIT 1;

  SELECT min(pg_snapshot_xmax(p.snapshot)),
         min(CASE WHEN p.xid = lowest.xid THEN p.seq WHEN tidemark.is_pending(lowest.xid, 0, p) THEN 0 END),
         min(p.taken_at)
  INTO below, lowest.seq, lowest.taken_at FROM unnest(positions) AS p;

  unfinished := ARRAY(
    SELECT DISTINCT x FROM unnest(positions) AS p, unnest(tidemark.unfinished_xids(p)) AS x WHERE x < below ORDER BY x
  );
  lowest.snapshot := format('%s:%s:%s', coalesce(unfinished[1], below), below, array_to_string(unfinished, ','));
  RETURN lowest;
END $$;
