-- The trigger on a log and on each of its stones. Rows that anything but a purge removes may be some that a
-- view still needs, so a marker takes their place, and the stones are counted again. The argument is the log's id.
CREATE OR REPLACE FUNCTION tidemark.note_emptied() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_setting('tidemark.is_purging', true) IS DISTINCT FROM 'on' THEN
    PERFORM tidemark.log_marker(TG_ARGV[0]::integer, tidemark.is_timestamp_log(TG_ARGV[0]::integer), 'E');
    UPDATE tidemark.stones s SET row_count = NULL WHERE s.log_id = TG_ARGV[0]::integer AND s.row_count IS NOT NULL;
  END IF;
  RETURN NULL;
END $$;
