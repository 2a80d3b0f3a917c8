-- Opens a fast refresh: checks, at the snapshot which the whole refresh will read, that nothing has kept
-- a change from the logs, and moves the view's position to that snapshot. It gives up at `most_rows` changes.
CREATE OR REPLACE FUNCTION tidemark.begin_fast(view_id integer, most_rows bigint) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_variable
DECLARE
  state tidemark.mview_states := (SELECT s FROM tidemark.mview_states s WHERE s.view_id = view_id);
  seen record := tidemark.inspect_view(view_id);
  reason text := coalesce(seen.obstacle, tidemark.position_obstacle(state, seen.fingerprint, reads_rows => true));
BEGIN
  IF reason IS NOT NULL THEN
    PERFORM tidemark.needs_complete(reason);
  END IF;
  -- The size of the stones usually settles it, and no row need be looked at.
  IF most_rows IS NOT NULL AND tidemark.estimate_pending(state, at_most => true) >= most_rows THEN
    PERFORM tidemark.weigh_changes(tidemark.estimate_pending(state, at_most => false), most_rows);
  END IF;
  PERFORM tidemark.take_position(view_id, seen.fingerprint);
END $$;
