-- The transactions below the snapshot's xmax that a position does not wholly include. It has no query to plan,
-- since it runs several times while each read of a log is planned.
CREATE OR REPLACE FUNCTION tidemark.unfinished_xids(p tidemark.log_position) RETURNS xid8[]
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  in_progress xid8[] := string_to_array(coalesce(split_part(p.snapshot::text, ':', 3), ''), ',');
BEGIN
  RETURN CASE WHEN p.xid < pg_snapshot_xmax(p.snapshot) THEN array_remove(in_progress, p.xid) || p.xid ELSE in_progress END;
END $$;
