-- Every refresh ends by setting last_ms. The condition keeps the queue empty where it can, because a table with a
-- trigger pending cannot be altered. This file sorts after those of the functions that it names.
DO $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_catalog.pg_trigger WHERE tgrelid = 'tidemark.mview_states'::regclass AND tgname = 'analyze_at_commit') THEN
    CREATE CONSTRAINT TRIGGER analyze_at_commit AFTER UPDATE OF last_ms ON tidemark.mview_states INITIALLY DEFERRED
    FOR EACH ROW WHEN (cardinality(tidemark.tables_to_analyze(NEW.view_id)) > 0) EXECUTE FUNCTION tidemark.analyze_at_commit();
  END IF;
END $$;
