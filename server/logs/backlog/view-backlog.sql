-- A view's state, and since when it has lacked a change (NULL: it lacks none, or was never refreshed).
-- Where the logs cannot say, it may lack anything since its last refresh.
CREATE OR REPLACE FUNCTION tidemark.view_backlog(view_id integer, OUT state text, OUT reason text, OUT behind_since timestamptz)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
DECLARE
  refreshed_at timestamptz := (SELECT s.last_refresh_at FROM tidemark.mview_states s WHERE s.view_id = view_id);
  view record;
BEGIN
  SELECT v.refresh_method, v.changes_unlogged INTO view FROM tidemark.mviews v WHERE v.id = view_id;
  IF NOT tidemark.view_is_intact(view_id) THEN
    state := 'unusable';
    reason := 'its objects were dropped by hand';
  ELSIF refreshed_at IS NULL THEN
    state := 'needs complete refresh';
    reason := 'it has never been refreshed';
  ELSIF view.refresh_method = 'complete'
     OR NOT (view.changes_unlogged OR EXISTS (SELECT FROM tidemark.mlog_readers r WHERE r.view_id = view_id)) THEN
    state := 'unknown';
    reason := 'it reads no log, so nothing says whether it is current';
  ELSE
    SELECT min(r.left_out_because),
           min(CASE WHEN r.left_out_because IS NULL THEN tidemark.oldest_change(r.log_id, r.refreshed_to) ELSE refreshed_at END)
    INTO reason, behind_since FROM tidemark.reader_positions r WHERE r.view_id = view_id;
    reason := coalesce(tidemark.complete_refresh_reason(view_id), reason, (
      SELECT format('%s was truncated, or its log lacks a change', tidemark.log_name(r.log_id))
      FROM tidemark.reader_positions r
      WHERE behind_since IS NOT NULL AND r.view_id = view_id AND tidemark.has_pending_marker(r.log_id, r.refreshed_to)
      LIMIT 1
    ));
    state := CASE WHEN reason IS NOT NULL THEN 'needs complete refresh' WHEN behind_since IS NULL THEN 'fresh' ELSE 'stale' END;
    IF view.changes_unlogged THEN
      behind_since := least(behind_since, refreshed_at);
      IF state = 'fresh' THEN
        state := 'stale';
        reason := 'it reads the clock or a native materialized view, which change without being logged';
      END IF;
    END IF;
  END IF;
  IF state <> 'fresh' THEN
    behind_since := coalesce(behind_since, refreshed_at);
  END IF;
END $$;
