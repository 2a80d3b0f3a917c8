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
  base regclass;
  pending record;
  log_rows bigint := 0;
BEGIN
  FOR log_id IN SELECT r.log_id FROM tidemark.mlog_readers r WHERE r.view_id = view_id LOOP
    EXIT WHEN reason IS NOT NULL;
    base := tidemark.log_base_table(log_id);
    EXECUTE format(
      'SELECT count(*) AS rows, max(op::text) FILTER (WHERE weight = 0) AS marker,
              count(*) FILTER (WHERE op = ''I'') AS inserts, count(*) FILTER (WHERE op = ''D'') AS deletes, %s AS has_strays
       FROM tidemark.log_%s WHERE stone <> ALL ($1) AND tidemark.is_pending(xid, seq, $2)',
      CASE WHEN tidemark.is_partitioned(base) THEN 'bool_or(partition <> ALL ($3))' ELSE 'false' END, log_id)
    INTO pending USING tidemark.consumed_stones(log_id, state.position), tidemark.in_log(log_id, state.position),
                       ARRAY(SELECT relid::oid FROM pg_partition_tree(base));
    log_rows := log_rows + pending.rows;
    PERFORM tidemark.note_changes(log_id, jsonb_build_object(
      'table_name', tidemark.log_name(log_id), 'log_rows', pending.rows, 'inserts', pending.inserts,
      'deletes', pending.deletes, 'updates', (pending.rows - pending.inserts - pending.deletes) / 2));
    IF pending.marker IS NOT NULL THEN
      reason := format(CASE pending.marker WHEN 'T' THEN '%s was truncated' WHEN 'E' THEN 'rows were removed from the log of %s by hand'
                                           ELSE 'a change to %s could not be logged' END,
                       tidemark.log_name(log_id));
    ELSIF pending.has_strays THEN
      reason := format('a partition of %s was written to and then detached or dropped', tidemark.log_name(log_id));
    END IF;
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
