-- The number that DBAs see: how many transactions had finished. It rises with every commit, so of two
-- positions the one with the higher SCN includes every transaction that had finished at the other.
CREATE OR REPLACE FUNCTION tidemark.scn(p tidemark.log_position) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT pg_snapshot_xmax(p.snapshot)::text::bigint - cardinality(tidemark.unfinished_xids(p))
$$;
