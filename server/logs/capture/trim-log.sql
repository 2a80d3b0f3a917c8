-- Drops a log that nobody reads, and returns true; otherwise drops the columns that nobody reads, which
-- spares writers copying them and lets the table's owner drop or retype them again.
CREATE OR REPLACE FUNCTION tidemark.trim_log(log_id integer) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
#variable_conflict use_variable
DECLARE
  base regclass := tidemark.log_base_table(log_id);
  unread record;
BEGIN
  PERFORM FROM tidemark.mlogs l WHERE l.id = log_id FOR UPDATE;
  IF NOT EXISTS (SELECT FROM tidemark.mlog_readers r WHERE r.log_id = log_id) THEN
    PERFORM tidemark.drop_log(log_id);
    RETURN true;
  END IF;
  FOR unread IN
    SELECT * FROM tidemark.log_columns(log_id) c
    WHERE base IS NOT NULL
      AND NOT EXISTS (SELECT FROM tidemark.mlog_readers r WHERE r.log_id = log_id AND c.log_column = ANY (r.columns))
  LOOP
    PERFORM tidemark.lock_table(base, 'SHARE ROW EXCLUSIVE');
    EXECUTE format('DROP VIEW IF EXISTS tidemark.%I', unread.anchor);
    EXECUTE format('ALTER TABLE tidemark.log_%s DROP COLUMN %s', log_id, unread.log_column);
  END LOOP;
  IF FOUND THEN
    PERFORM tidemark.write_capture(log_id);
  END IF;
  RETURN false;
END $$;
