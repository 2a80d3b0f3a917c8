-- Opens a fast refresh: checks, at the snapshot which the whole refresh will read, that the logs hold
-- every change, and moves the view's position to that snapshot.
CREATE OR REPLACE FUNCTION tidemark.begin_fast(view_id integer, by_cost boolean) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = auto AS $$
#variable_conflict use_variable
DECLARE
  state tidemark.mview_states := (SELECT s FROM tidemark.mview_states s WHERE s.view_id = view_id);
  seen record := tidemark.inspect_view(view_id);
  reason text := coalesce(seen.obstacle, tidemark.position_obstacle(state, seen.fingerprint));
  log_id integer;
  pending record;
  log_rows bigint := 0;
BEGIN
  FOR log_id IN SELECT r.log_id FROM tidemark.mlog_readers r WHERE r.view_id = view_id LOOP
    EXIT WHEN reason IS NOT NULL;
    pending := tidemark.count_pending(log_id, state.position);
    log_rows := log_rows + pending.log_rows;
    reason := pending.obstacle;
    PERFORM tidemark.note_changes(log_id, to_jsonb(pending) - 'obstacle' || jsonb_build_object('table_name', tidemark.log_name(log_id)));
  END LOOP;
  IF reason IS NULL AND by_cost THEN
    reason := tidemark.complete_is_cheaper(state, log_rows);
  END IF;
  IF reason IS NOT NULL THEN
    PERFORM tidemark.needs_complete(reason);
  END IF;
  PERFORM set_config('tidemark.log_rows', log_rows::text, true);
  PERFORM tidemark.take_position(view_id, seen.fingerprint);
END $$;
