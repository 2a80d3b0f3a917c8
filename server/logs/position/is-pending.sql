-- Whether a log row is still to be read by a reader at a position; NULL for no position.
-- Inlined with a constant position it becomes conditions for the index on xid. The upper bound is there
-- because, without statistics, the planner takes a range to be narrow and an open end to be wide.
CREATE OR REPLACE FUNCTION tidemark.is_pending(xid xid8, seq bigint, p tidemark.log_position) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT (xid BETWEEN pg_snapshot_xmax(p.snapshot) AND '9223372036854775807' OR xid = ANY (tidemark.unfinished_xids(p)))
     AND (xid <> p.xid OR seq > p.seq)
$$;
