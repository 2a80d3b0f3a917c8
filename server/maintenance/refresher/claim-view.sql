-- Locks a view for a scheduled refresh, waiting for nobody. False if it or its timestamp log is busy, or if it was
-- refreshed, paused, stopped or backed off since it was found due. So each refresh happens once, however many servers look.
CREATE OR REPLACE FUNCTION tidemark.claim_view(view_id integer, last_refresh_at timestamptz, as_of timestamptz) RETURNS boolean
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
BEGIN
  INSERT INTO tidemark.mview_states (view_id) SELECT v.id FROM tidemark.mviews v
  WHERE v.id = view_id AND NOT EXISTS (SELECT FROM tidemark.mview_states s WHERE s.view_id = view_id) ON CONFLICT DO NOTHING;
  PERFORM FROM tidemark.mview_states s JOIN tidemark.mviews v ON v.id = s.view_id, tidemark.settings t
  WHERE s.view_id = view_id AND s.last_refresh_at IS NOT DISTINCT FROM last_refresh_at AND NOT v.paused AND NOT t.scheduler_paused
    AND NOT tidemark.reads_stopped_log(view_id)
  FOR NO KEY UPDATE OF s SKIP LOCKED;
  -- A new statement, which sees the backoff that the lock's last holder left.
  RETURN FOUND AND NOT tidemark.is_backing_off(view_id, last_refresh_at, as_of) AND tidemark.lock_stamps(view_id, may_wait => false);
END $$;
