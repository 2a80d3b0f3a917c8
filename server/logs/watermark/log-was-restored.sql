-- Whether a log's transaction ids were assigned in another cluster, and mend_log() has yet to empty it.
CREATE OR REPLACE FUNCTION tidemark.log_was_restored(log_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM tidemark.mlogs l
    WHERE l.id = log_id AND l.origin IS DISTINCT FROM tidemark.log_origin(log_id)
      AND tidemark.log_base_table(log_id) IS NOT NULL AND to_regclass('tidemark.log_' || log_id::text) IS NOT NULL
  );
END $$;
