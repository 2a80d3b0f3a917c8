-- Takes a log's catalog row unless another purge, a set-up or a view's first refresh has it.
CREATE OR REPLACE FUNCTION tidemark.try_lock_log(log_id integer) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM tidemark.mlogs l WHERE l.id = log_id FOR UPDATE SKIP LOCKED;
  RETURN FOUND;
END $$;
