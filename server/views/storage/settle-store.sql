-- Follows a complete refresh of one store. Its indexes are built only now, which is far quicker than
-- filling through them, and the planner learns its size before the next store is computed from it.
CREATE OR REPLACE FUNCTION tidemark.settle_store(store regclass, indexes text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = error AS $$
DECLARE
  name text;
BEGIN
  FOR i IN 1 .. cardinality(indexes) LOOP
    name := format('%s_lookup%s', (SELECT relname FROM pg_class WHERE oid = store), i);
    IF to_regclass('tidemark.' || name) IS NULL THEN
      EXECUTE format('CREATE INDEX %I ON %s USING %s', name, store, indexes[i]);
    END IF;
  END LOOP;
  IF NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = store AND tgname = 'truncated') THEN
    EXECUTE format('CREATE TRIGGER truncated AFTER TRUNCATE ON %s EXECUTE FUNCTION tidemark.note_truncated()', store);
  END IF;
  EXECUTE format('ANALYZE (SKIP_LOCKED) %s', store);
END $$;
