-- Takes what a refresh must hold before its snapshot, and returns the view's state. No reader or writer
-- waits for any of it.
CREATE OR REPLACE FUNCTION tidemark.lock_for_refresh(view_id integer) RETURNS tidemark.mview_states
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_variable
DECLARE
  logs integer[] := ARRAY(SELECT r.log_id FROM tidemark.mlog_readers r WHERE r.view_id = view_id ORDER BY r.log_id);
  state tidemark.mview_states;
BEGIN
  -- Locks the tables beneath it too. A snapshot from before a table's rewrite would see it as empty.
  EXECUTE format('LOCK TABLE tidemark.v%s_definition IN ACCESS SHARE MODE', view_id);
  PERFORM tidemark.require_owners_rights(view_id);
  PERFORM tidemark.mend_log(log_id), tidemark.settle_resume(log_id) FROM unnest(logs) AS log_id;
  -- An orphan fails no refresh: a view whose state was deleted starts again.
  INSERT INTO tidemark.mview_states (view_id) SELECT view_id
  WHERE NOT EXISTS (SELECT FROM tidemark.mview_states s WHERE s.view_id = view_id) ON CONFLICT DO NOTHING;
  SELECT * INTO STRICT state FROM tidemark.mview_states s WHERE s.view_id = view_id FOR NO KEY UPDATE;
  PERFORM tidemark.lock_stamps(view_id, may_wait => true);

  -- The watermark does not count a view that is COMPLETE or has no usable position, so keep purges off.
  PERFORM FROM tidemark.mlogs l
  WHERE l.id IN (SELECT r.log_id FROM tidemark.mlog_readers r WHERE r.view_id = view_id)
    AND (state.position IS NULL OR NOT tidemark.covers_in(l.kind, state.position, l.purged_position)
         OR EXISTS (SELECT FROM tidemark.mviews v WHERE v.id = view_id AND NOT v.holds_logs))
  ORDER BY l.id FOR KEY SHARE;
  PERFORM tidemark.follow_renames(log_id) FROM unnest(logs) AS log_id;

  IF tidemark.input_was_rewritten(view_id) THEN
    RAISE EXCEPTION 'a table that % reads was rewritten after this transaction began', tidemark.view_name(view_id)
    USING ERRCODE = 'serialization_failure', HINT = 'Retry the transaction.';
  END IF;
  RETURN state;
END $$;
