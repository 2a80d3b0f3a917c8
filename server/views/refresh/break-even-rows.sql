-- FORCE's choice: the number of changes from which a complete refresh is expected to be the quicker. Until a large
-- fast refresh has been timed, a change is taken to cost four times what a table's row costs a complete one.
--
-- Timings may date from much smaller tables, so changes to under a tenth of their rows are always applied. So are
-- a few thousand, and millions would not fit in memory.
CREATE OR REPLACE FUNCTION tidemark.break_even_rows(view_id integer) RETURNS bigint
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_variable
DECLARE
  by_timings float8 := (SELECT s.complete_ms * s.fast_rows / nullif(s.fast_ms, 0) FROM tidemark.mview_states s WHERE s.view_id = view_id);
  table_rows float8;
BEGIN
  SELECT sum(greatest(c.reltuples, pg_stat_get_live_tuples(c.oid))) INTO table_rows
  FROM tidemark.mlog_readers r, tidemark.log_base_table(r.log_id) AS base LEFT JOIN pg_partition_tree(base) part ON part.isleaf,
       LATERAL (SELECT oid, reltuples FROM pg_class WHERE oid = coalesce(part.relid, base) OFFSET 0) c
  WHERE r.view_id = view_id;
  RETURN least(greatest(coalesce(by_timings, table_rows / 4), table_rows / 10, 10000), 5000000);
END $$;
