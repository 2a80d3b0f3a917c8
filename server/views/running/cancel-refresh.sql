-- Cancels a view's refresh, whichever server or session runs it, and returns how many sessions that was. The
-- refresh rolls back, any approval is withdrawn, and the scheduler leaves the view alone for five minutes.
CREATE OR REPLACE FUNCTION tidemark.cancel_refresh(view regclass) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  id integer := tidemark.view_id(view);
  cancelled integer;
BEGIN
  IF NOT EXISTS (SELECT FROM tidemark.running_refreshes() r WHERE r.view_id = id AND r.is_inside) THEN
    RETURN 0;
  END IF;
  -- Written first, so that the scheduler's own record of the failure waits for this one and keeps it.
  PERFORM tidemark.back_off(id, now(), at_least => '5 minutes');
  UPDATE tidemark.rebuild_requests q SET approved_at = NULL WHERE q.view_id = id;
  SELECT count(*) FILTER (WHERE tidemark.pass_exit(r.pid, id)) INTO cancelled
  FROM tidemark.running_refreshes() r WHERE r.view_id = id AND r.is_inside;
  IF cancelled = 0 THEN RAISE SQLSTATE 'TMEND'; END IF;
  PERFORM tidemark.write_audit('cancel', tidemark.view_name(id), 'Cancelled its refresh.');
  RETURN cancelled;
EXCEPTION
  WHEN SQLSTATE 'TMEND' THEN RETURN 0;
  WHEN insufficient_privilege THEN
    RAISE EXCEPTION 'the refresh of % runs in a session that % may not cancel', tidemark.view_name(id), current_user
    USING ERRCODE = 'insufficient_privilege', DETAIL = SQLERRM,
          HINT = format('Cancel it from that session, or have an administrator run: GRANT pg_signal_backend TO %I;', current_user);
END $$;
