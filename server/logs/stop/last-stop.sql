-- The latest stop of a log's capture; all NULL if there has been none.
CREATE OR REPLACE FUNCTION tidemark.last_stop(log_id integer) RETURNS tidemark.capture_stops
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT s FROM tidemark.capture_stops s WHERE s.log_id = last_stop.log_id ORDER BY s.id DESC LIMIT 1);
END $$;
