-- current_position() for those who only look: it assigns no transaction id, so it works in a read-only
-- transaction, and it includes none of the caller's own writes.
CREATE OR REPLACE FUNCTION tidemark.observed_position() RETURNS tidemark.log_position
LANGUAGE sql STABLE AS $$
  SELECT s, coalesce(pg_current_xact_id_if_assigned(), pg_snapshot_xmax(s)), 0::bigint, statement_timestamp()
  FROM pg_current_snapshot() AS s
$$;
