-- The trigger on a log and on each of its stones. Rows that anything but a purge removes may be some that a
-- view still needs, so a marker takes their place. The argument is the log's id.
CREATE OR REPLACE FUNCTION tidemark.note_emptied() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_setting('tidemark.is_purging', true) IS DISTINCT FROM 'on' THEN
    PERFORM tidemark.log_marker(TG_ARGV[0]::integer, tidemark.is_timestamp_log(TG_ARGV[0]::integer), 'E');
  END IF;
  RETURN NULL;
END $$;
