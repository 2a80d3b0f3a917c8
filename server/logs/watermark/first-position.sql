-- The position at which every row is pending.
CREATE OR REPLACE FUNCTION tidemark.first_position() RETURNS tidemark.log_position
LANGUAGE sql STABLE AS $$
  SELECT '1:1:'::pg_snapshot, '1'::xid8, 0::bigint, 'epoch'::timestamptz
$$;
