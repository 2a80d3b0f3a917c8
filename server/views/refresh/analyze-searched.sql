-- Ends a refresh by analysing each table or partition that the next will search, if its statistics are absent or far out of
-- date. Without them the planner expects every key to match one row in 200, and scans; no planner setting undoes that for a
-- chain of joins. It comes last because its lock lasts until commit.
CREATE OR REPLACE FUNCTION tidemark.analyze_searched(view_id integer) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_variable
DECLARE
  -- A smaller table is cheap to scan, and statistics taken so early would mislead the application's plans.
  least_pages CONSTANT integer := 32;
  -- So many changes pay for an ANALYZE, even of a queue whose few rows turn over all the time.
  least_changes CONSTANT integer := 100000;
  base regclass;
BEGIN
  FOR base IN SELECT tidemark.log_base_table(r.log_id) FROM tidemark.mlog_readers r WHERE r.view_id = view_id AND r.is_searched LOOP
    PERFORM tidemark.try_analyze(c.oid)
    FROM (SELECT base UNION SELECT relid FROM pg_partition_tree(base)) AS part (relid),
         LATERAL (SELECT oid, relpages, reltuples, pg_relation_size(oid) / current_setting('block_size')::integer AS pages
                  FROM pg_class WHERE oid = part.relid OFFSET 0) c
    WHERE c.pages >= least_pages
      AND (c.pages > 2::bigint * c.relpages OR pg_stat_get_mod_since_analyze(c.oid) > greatest(c.reltuples / 2, least_changes)
           OR c.reltuples <> 0 AND tidemark.lacks_statistics(c.oid));
  END LOOP;
END $$;
