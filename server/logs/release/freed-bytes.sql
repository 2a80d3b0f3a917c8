-- The bytes of a log that only one view keeps from being purged, which refreshing or releasing it would free.
CREATE OR REPLACE FUNCTION tidemark.freed_bytes(log_id integer, view_id integer) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
DECLARE
  present tidemark.log_position := tidemark.observed_position();
  with_it tidemark.log_position := (tidemark.purge_limits(log_id, present)).bound;
  without_it tidemark.log_position := (tidemark.purge_limits(log_id, present, without => view_id)).bound;
BEGIN
  RETURN CASE WHEN with_it::text = without_it::text THEN 0
              ELSE greatest(tidemark.held_bytes(log_id, with_it) - tidemark.held_bytes(log_id, without_it), 0) END;
END $$;
