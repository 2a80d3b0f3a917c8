-- Has a refresh's transaction analyse tables as it commits, and not at all if it rolls back. Any sooner, the locks could
-- deadlock the rest of an application's transaction. Its commit must not wait or fail on this account.
CREATE OR REPLACE FUNCTION tidemark.analyze_at_commit() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '1ms' AS $$
BEGIN
  PERFORM tidemark.analyze_searched(NEW.view_id);
  RETURN NULL;
EXCEPTION WHEN OTHERS THEN
  RETURN NULL;
END $$;
