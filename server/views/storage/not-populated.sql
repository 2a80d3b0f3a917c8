-- Stands in a view until its first refresh, so that readers get an error rather than no rows.
CREATE OR REPLACE FUNCTION tidemark.not_populated(name text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RAISE EXCEPTION 'view % has not been populated', name
  USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Refresh it first.';
END $$;
