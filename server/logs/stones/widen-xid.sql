-- The xid8 of a 32-bit transaction id that is in use: the one nearest to the present.
CREATE OR REPLACE FUNCTION tidemark.widen_xid(short xid) RETURNS xid8
LANGUAGE sql STABLE STRICT AS $$
  SELECT (present + (short::text::bigint - present)::bit(32)::integer)::text::xid8
  FROM (SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint) AS s (present)
$$;
