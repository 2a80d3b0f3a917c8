-- Moves a view's position to the caller's snapshot.
--
-- A table reflects that moment, and another Tidemark view the moment of its own inputs. The view
-- reflects the oldest of these, and is synced if they are all the same.
CREATE OR REPLACE FUNCTION tidemark.take_position(view_id integer, fingerprint jsonb) RETURNS void
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  taken tidemark.log_position := tidemark.current_position();
BEGIN
  taken.taken_at := tidemark.stamp_logs(view_id, taken.taken_at);
  PERFORM tidemark.save_position(take_position.view_id, taken, take_position.fingerprint,
    coalesce((array_agg(input.moment ORDER BY tidemark.scn(input.moment)))[1], taken),
    bool_and(i.upstream_id IS NULL OR upstream.is_synced) IS NOT FALSE AND count(DISTINCT tidemark.scn(input.moment)) <= 1)
  FROM tidemark.view_inputs(take_position.view_id) i
  LEFT JOIN tidemark.mview_states upstream ON upstream.view_id = i.upstream_id,
  LATERAL (SELECT CASE WHEN i.upstream_id IS NULL THEN taken ELSE upstream.sync_position END) AS input (moment);
END $$;
