-- Refreshes one view and records it. FORCE tries the fast plan and falls back to a complete refresh;
-- FAST fails with the cause instead, except where a view has no position and so no other way to start.
CREATE OR REPLACE FUNCTION tidemark.refresh_view(view_id integer, requested text) RETURNS tidemark.refresh_stats
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
#variable_conflict use_variable
DECLARE
  mid_write boolean := pg_current_xact_id_if_assigned() IS NOT NULL AND tidemark.write_in_progress(view_id);
  state tidemark.mview_states := tidemark.lock_for_refresh(view_id);
  method text := coalesce(requested, (SELECT v.refresh_method FROM tidemark.mviews v WHERE v.id = view_id));
  result regclass := format('tidemark.v%s_result', view_id);
  lacking_since timestamptz := tidemark.since_to_pass_on(view_id);
  started_at timestamptz := clock_timestamp();
  completed_from timestamptz;
  before record;
  reason text;
  is_cheaper boolean := false;
  log_rows bigint;
  duration_ms float8;
  stats tidemark.refresh_stats;
BEGIN
  PERFORM tidemark.begin_notes(tidemark.stats_level(view_id));
  IF method = 'complete' THEN
    reason := CASE WHEN requested IS NULL THEN 'its refresh method is COMPLETE' ELSE 'a complete refresh was asked for' END;
  ELSIF mid_write THEN
    reason := 'it was called in the middle of a statement whose changes are not logged yet';
  ELSIF state.fingerprint IS NULL OR state.position IS NULL OR to_regclass(format('tidemark.v%s_fast', view_id)) IS NULL THEN
    reason := tidemark.complete_refresh_reason(view_id);
  ELSE
    before := tidemark.rows_written(result);
    BEGIN
      EXECUTE format('INSERT INTO tidemark.v%s_fast VALUES ($1, $2)', view_id)
      USING state.position, CASE WHEN method = 'force' THEN tidemark.break_even_rows(view_id) END;
      log_rows := (SELECT coalesce(sum((value -> 'log_rows')::bigint), 0) FROM jsonb_each(current_setting('tidemark.changes')::jsonb));
    EXCEPTION
      WHEN SQLSTATE 'TM001' OR SQLSTATE 'TM004' THEN
        reason := SQLERRM;
        is_cheaper := SQLSTATE = 'TM004';
      WHEN OTHERS OR assert_failure THEN
        IF NOT tidemark.may_be_plans_fault(SQLSTATE) THEN RAISE; END IF;
        reason := 'applying its changes failed: ' || SQLERRM;
    END;
  END IF;

  IF log_rows IS NULL THEN
    IF method = 'fast' AND (requested IS NOT NULL OR state.position IS NOT NULL) THEN
      RAISE EXCEPTION '% cannot be refreshed fast: %', tidemark.view_name(view_id), reason
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Refresh it with method complete. A view whose method is FORCE does that by itself.';
    END IF;
    -- FORCE's own choice needs no approval: it is the quicker way to do what was due anyway.
    PERFORM tidemark.admit_rebuild(view_id, reason) WHERE NOT is_cheaper;
    before := tidemark.rows_written(result);
    completed_from := clock_timestamp();
    PERFORM tidemark.refresh_completely(view_id, through_plan => NOT mid_write);
    PERFORM tidemark.note_statement('run the query and apply the difference', completed_from, NULL,
                                    format('TABLE tidemark.v%s_definition', view_id))
    WHERE current_setting('tidemark.stats_level') = 'advanced';
    IF state.last_refresh_at IS NULL THEN
      PERFORM tidemark.publish_view(view_id);
    END IF;
  END IF;

  duration_ms := 1000 * extract(epoch FROM clock_timestamp() - started_at);
  PERFORM tidemark.learn_cost(view_id, log_rows, 1000 * extract(epoch FROM clock_timestamp() - coalesce(completed_from, started_at)));
  SELECT view_id, started_at, CASE WHEN log_rows IS NULL THEN 'complete' ELSE 'fast' END, reason, tidemark.scn(s.position),
         tidemark.scn(state.position), duration_ms, log_rows, after.added - before.added, after.removed - before.removed
  INTO stats.view_id, stats.started_at, stats.method, stats.reason, stats.refresh_scn,
       stats.previous_scn, stats.duration_ms, stats.log_rows, stats.rows_added, stats.rows_removed
  FROM tidemark.mview_states s, tidemark.rows_written(result) AS after
  WHERE s.view_id = view_id;
  IF lacking_since IS NOT NULL AND stats.rows_added + stats.rows_removed > 0 THEN
    PERFORM tidemark.pass_on(view_id, lacking_since, starts_again => state.position IS NULL);
  END IF;
  PERFORM tidemark.release_if_stopped(view_id), tidemark.release_if_attached(view_id), tidemark.save_fittings(view_id);
  IF log_rows IS NULL THEN
    PERFORM tidemark.release_if_altering(view_id);
  END IF;
  RETURN tidemark.record_refresh(stats);
END $$;
