-- About how many log rows a view has to read, at a cost that does not grow with them. With `at_most`, as many as
-- its unconsumed stones have room for.
CREATE OR REPLACE FUNCTION tidemark.estimate_pending(state tidemark.mview_states, at_most boolean) RETURNS bigint
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  least_row_bytes CONSTANT integer := 52;
BEGIN
  RETURN (
    SELECT coalesce(sum(CASE WHEN at_most THEN s.heap_bytes / least_row_bytes
      ELSE (tidemark.count_stone(s.stone, tidemark.in_log(r.log_id, state.position), true, 2000, 64)).row_count END), 0)
    FROM tidemark.mlog_readers r, tidemark.unconsumed_stones(r.log_id, tidemark.in_log(r.log_id, state.position)) s
    WHERE r.view_id = state.view_id);
END $$;
