-- The transactions below the snapshot's xmax that a position does not wholly include.
CREATE OR REPLACE FUNCTION tidemark.unfinished_xids(p tidemark.log_position) RETURNS xid8[]
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
  RETURN ARRAY(
    SELECT pg_snapshot_xip(p.snapshot) UNION SELECT p.xid WHERE p.xid < pg_snapshot_xmax(p.snapshot)
  );
END $$;
