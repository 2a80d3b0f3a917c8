-- Whether a log row is still to be read by a reader at a position; NULL for no position.
-- Written so that, inlined with a constant position, it becomes conditions for the index on xid.
CREATE OR REPLACE FUNCTION tidemark.is_pending(xid xid8, seq bigint, p tidemark.log_position) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT (xid >= pg_snapshot_xmax(p.snapshot) OR xid = ANY (tidemark.unfinished_xids(p)))
     AND (xid <> p.xid OR seq > p.seq)
$$;
