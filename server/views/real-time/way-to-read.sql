-- Chooses the branch of a real-time view that gives the calling statement its rows:
--   stored        nothing is pending
--   merge         stored rows and log rows in one query, which the reader's filter reaches
--   delta         stored rows, and the changes that a fast refresh would make to them
--   query         the definition
--   pinned query  the definition, in a function that has the view's settings and its owner's rights
--
-- The two that run in the reader's own session need it to have `settings`; NULL rules them out. A merge is
-- possible while only `merged_logs` have pending rows, and they remove at most `most_removed`.
CREATE OR REPLACE FUNCTION tidemark.way_to_read(
  key uuid, view_id integer, jit_suspended boolean, settings jsonb, merged_logs integer[], most_removed integer
) RETURNS text LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_variable
DECLARE
  since tidemark.log_position := tidemark.position_to_read(key, view_id);
  state tidemark.mview_states := (SELECT s FROM tidemark.mview_states s WHERE s.view_id = view_id);
  reason text := tidemark.reading_obstacle(state);
  has_settings boolean := tidemark.has_settings(settings) AND current_setting('extra_float_digits')::integer > 0;
  can_merge boolean := has_settings;
  log_id integer;
  pending record;
  log_rows bigint := 0;
  removed bigint := 0;
  way text;
BEGIN
  PERFORM tidemark.resume_jit();
  FOR log_id IN SELECT r.log_id FROM tidemark.mlog_readers r WHERE r.view_id = view_id LOOP
    EXIT WHEN reason IS NOT NULL;
    pending := tidemark.count_pending(log_id, since);
    reason := coalesce(pending.obstacle, CASE WHEN tidemark.lost_a_stone(log_id, since)
                THEN format('the log of %s was purged after this snapshot was taken', tidemark.log_name(log_id)) END);
    log_rows := log_rows + pending.log_rows;
    removed := removed + pending.deletes + pending.updates;
    can_merge := can_merge AND (pending.log_rows = 0 OR log_id = ANY (merged_logs));
  END LOOP;
  IF reason IS NULL AND log_rows > 1000 AND log_rows >= tidemark.break_even_rows(view_id) THEN
    reason := format('that is quicker than applying %s changes', log_rows);
  END IF;

  IF reason IS NOT NULL THEN
    way := CASE WHEN has_settings THEN 'query' ELSE 'pinned query' END;
  ELSIF log_rows = 0 THEN
    way := (SELECT CASE WHEN v.changes_unlogged THEN 'delta' ELSE 'stored' END FROM tidemark.mviews v WHERE v.id = view_id);
  ELSIF NOT can_merge OR removed > most_removed THEN
    way := 'delta';
  ELSE
    -- A few changes are soon worked out, and a large result is best left to be read as it is.
    way := (SELECT CASE WHEN log_rows < 1000 AND c.reltuples > 100000 THEN 'delta' ELSE 'merge' END
            FROM pg_class c WHERE c.oid = format('tidemark.v%s_result', view_id)::regclass);
  END IF;
  PERFORM set_config('tidemark.last_read', concat_ws(': ', way, reason), false);
  RETURN way;
END $$;
