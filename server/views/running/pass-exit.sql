-- Takes the exit from a session's refresh for a moment. With `cancelled_view`, cancels the session meanwhile if
-- it is still refreshing that view, and says whether it did. The session takes the exit too, as the last thing
-- in its refresh, so the signal cannot arrive during a later statement.
CREATE OR REPLACE FUNCTION tidemark.pass_exit(session integer, cancelled_view integer) RETURNS boolean
LANGUAGE plpgsql SET lock_timeout = 0 AS $$
DECLARE
  was_cancelled boolean;
BEGIN
  PERFORM pg_advisory_xact_lock(tidemark.refresh_lock('exit'), session);
  IF cancelled_view IS NOT NULL THEN
    SELECT pg_cancel_backend(r.pid) INTO was_cancelled
    FROM tidemark.running_refreshes() r WHERE r.pid = session AND r.view_id = cancelled_view AND r.is_inside;
  END IF;
  -- Rolling back gives the lock up.
  RAISE SQLSTATE 'TMEND';
EXCEPTION WHEN SQLSTATE 'TMEND' THEN
  RETURN was_cancelled IS TRUE;
END $$;
