-- Follows a step of a fast refresh that gave many rows. A few log rows can join to most of a view, which only
-- now shows, and the writing that is still to come costs far more than the join did.
CREATE OR REPLACE FUNCTION tidemark.weigh_batch(view_id integer, row_count bigint, by_cost boolean) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  PERFORM set_config('tidemark.largest_batch', greatest(row_count, current_setting('tidemark.largest_batch')::bigint)::text, true);
  PERFORM tidemark.needs_complete(reason) FROM tidemark.mview_states s, tidemark.complete_is_cheaper(s, row_count) AS reason
  WHERE by_cost AND s.view_id = weigh_batch.view_id AND reason IS NOT NULL;
END $$;
