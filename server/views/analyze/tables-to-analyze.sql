-- The tables and partitions that a view's refreshes search, and whose statistics are absent or far out of date. Without them
-- the planner expects every key to match one row in 200, and scans; no planner setting undoes that for a chain of joins.
CREATE OR REPLACE FUNCTION tidemark.tables_to_analyze(view_id integer) RETURNS regclass[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_variable
DECLARE
  -- A smaller table is cheap to scan, and statistics taken so early would have the application's cached plans scan it too.
  least_pages CONSTANT integer := 10;
  -- So many changes pay for an ANALYZE, even of a queue whose few rows turn over all the time.
  least_changes CONSTANT integer := 100000;
  base regclass;
  tables regclass[] := '{}';
BEGIN
  FOR base IN SELECT tidemark.log_base_table(r.log_id) FROM tidemark.mlog_readers r WHERE r.view_id = view_id AND r.is_searched ORDER BY r.log_id LOOP
    tables := tables || ARRAY(
      SELECT part.relid
      FROM (SELECT base UNION SELECT relid FROM pg_partition_tree(base)) AS part (relid),
           LATERAL (SELECT relpages, reltuples, pg_relation_size(oid) / current_setting('block_size')::integer AS pages
                    FROM pg_class WHERE oid = part.relid OFFSET 0) c
      WHERE CASE WHEN c.pages >= least_pages
                 THEN c.pages > 2::bigint * c.relpages OR tidemark.lacks_statistics(part.relid)
                      OR pg_stat_get_mod_since_analyze(part.relid) > greatest(c.reltuples / 2, least_changes) END);
  END LOOP;
  RETURN tables;
END $$;
