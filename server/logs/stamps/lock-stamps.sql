-- Takes the catalog rows of a view's timestamp logs until the commit, so that stamps commit in the order of
-- their values. Unless `may_wait`, returns false if somebody else has one.
CREATE OR REPLACE FUNCTION tidemark.lock_stamps(view_id integer, may_wait boolean) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  log_id integer;
BEGIN
  FOR log_id IN
    SELECT l.id FROM tidemark.mlog_readers r JOIN tidemark.mlogs l ON l.id = r.log_id
    WHERE r.view_id = lock_stamps.view_id AND l.kind = 'timestamp' ORDER BY l.id
  LOOP
    IF may_wait THEN
      PERFORM FROM tidemark.mlogs l WHERE l.id = log_id FOR UPDATE;
    ELSIF NOT tidemark.try_lock_log(log_id) THEN
      RETURN false;
    END IF;
  END LOOP;
  RETURN true;
END $$;
