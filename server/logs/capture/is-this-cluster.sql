-- Part of a capture function's guard: a dump restored into a new cluster can get the very OIDs that it had, but
-- other column numbers. Declared IMMUTABLE so that the planner folds the call.
CREATE OR REPLACE FUNCTION tidemark.is_this_cluster(identifier bigint) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  RETURN (pg_control_system()).system_identifier = identifier;
END $$;
