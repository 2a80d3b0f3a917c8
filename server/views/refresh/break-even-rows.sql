-- FORCE's choice: the number of changes from which a complete refresh is expected to be the quicker. Until a large
-- fast refresh has been timed, a change is taken to cost four times what a table's row costs a complete one.
-- A few thousand changes are always applied, and millions would not fit in memory.
CREATE OR REPLACE FUNCTION tidemark.break_even_rows(view_id integer) RETURNS bigint
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_variable
DECLARE
  row_count float8 := (
    SELECT tidemark.expected_rebuild_ms(view_id) * s.fast_rows / s.fast_ms FROM tidemark.mview_states s
    WHERE s.view_id = view_id AND s.fast_ms > 0);
BEGIN
  IF row_count IS NULL THEN
    SELECT sum(greatest(c.reltuples, pg_stat_get_live_tuples(c.oid))) / 4 INTO row_count
    FROM tidemark.mlog_readers r, tidemark.log_base_table(r.log_id) AS base LEFT JOIN pg_partition_tree(base) part ON part.isleaf,
         LATERAL (SELECT oid, reltuples FROM pg_class WHERE oid = coalesce(part.relid, base) OFFSET 0) c
    WHERE r.view_id = view_id;
  END IF;
  RETURN least(greatest(row_count, 10000), 5000000);
END $$;
