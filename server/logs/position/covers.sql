-- Whether a reader at `later` has consumed every row that a reader at `earlier` has.
-- A position with seq 0 includes nothing of its own transaction.
CREATE OR REPLACE FUNCTION tidemark.covers(later tidemark.log_position, earlier tidemark.log_position)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT tidemark.scn(later) >= tidemark.scn(earlier)
     AND (earlier.seq = 0 OR NOT tidemark.is_pending(earlier.xid, earlier.seq, later))
$$;
