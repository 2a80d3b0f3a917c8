-- Called by a refresh that is about to be complete, since only then is that certain. In background work, which sets
-- tidemark.rebuilds to 'open' in the maintenance window and otherwise 'closed', it stops a large unplanned one:
-- with TM002 if it needs approval, and with TM003 while another is running. Anybody else gets what they ask for.
CREATE OR REPLACE FUNCTION tidemark.admit_rebuild(view_id integer, reason text) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  gate text := nullif(current_setting('tidemark.rebuilds', true), '');
BEGIN
  IF gate IS NULL THEN RETURN; END IF;
  PERFORM FROM tidemark.mviews v JOIN tidemark.mview_states s ON s.view_id = v.id, tidemark.settings t
  WHERE v.id = view_id AND v.refresh_method <> 'complete' AND v.complete_only_reason IS NULL AND s.last_refresh_at IS NOT NULL
    AND tidemark.expected_rebuild_ms(view_id) >= t.large_rebuild_ms;
  IF NOT FOUND THEN
    RETURN;
  ELSIF gate <> 'open' AND NOT EXISTS (SELECT FROM tidemark.open_rebuilds() q WHERE q.view_id = view_id AND q.approved_at IS NOT NULL) THEN
    RAISE EXCEPTION USING ERRCODE = 'TM002', MESSAGE = reason, TABLE = view_id::text;
  ELSIF NOT pg_try_advisory_xact_lock(hashtextextended('tidemark rebuild', 0)) THEN
    RAISE EXCEPTION USING ERRCODE = 'TM003', MESSAGE = reason, TABLE = view_id::text;
  END IF;
END $$;
