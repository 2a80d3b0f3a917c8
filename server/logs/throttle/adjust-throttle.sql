-- Takes a log's throttle one level down, to a 64th of its pace at most, or one level back up.
CREATE OR REPLACE FUNCTION tidemark.adjust_throttle(log_id integer, slower boolean) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  level integer := (tidemark.throttle(log_id)).slowdown;
BEGIN
  IF (slower OR level > 0) AND tidemark.try_lock_log(log_id) THEN
    UPDATE tidemark.mlogs l
    SET slowdown = CASE WHEN slower THEN least(level + 1, 6) ELSE level - 1 END, slowed_at = statement_timestamp()
    WHERE l.id = log_id;
  END IF;
END $$;
