-- Stands in a real-time view while it is unbound, so that readers get an error rather than old rows.
CREATE OR REPLACE FUNCTION tidemark.not_bound(name text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RAISE EXCEPTION 'real-time view % is unbound from its tables', name
  USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Run `tidemark rebind` once the migration is over.';
END $$;
