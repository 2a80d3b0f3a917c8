-- Notes the row count of one stone that waits for its readers, so that purging a backlog need not read it.
-- The count is final once every transaction below the stone's bound has ended. Holding the log's row keeps
-- purges out meanwhile, and one that deletes from the stone later takes its rows off.
CREATE OR REPLACE FUNCTION tidemark.count_sealed(log_id integer) RETURNS void
LANGUAGE plpgsql SET lock_timeout = '50ms' AS $$
#variable_conflict use_variable
DECLARE
  number smallint;
BEGIN
  -- The first pass only looks; the second decides, holding the log's row.
  FOR pass IN 1..2 LOOP
    SELECT s.number INTO number FROM tidemark.stones s
    WHERE s.log_id = log_id AND CASE WHEN s.row_count IS NULL AND s.sealed_below <= pg_snapshot_xmin(pg_current_snapshot())
                                     THEN tidemark.is_countable(tidemark.stone_table(log_id, s.number)) END
    ORDER BY s.sealed_below LIMIT 1;
    IF number IS NULL THEN RETURN; END IF;
    IF pass = 1 AND NOT tidemark.try_lock_log(log_id) THEN RETURN; END IF;
  END LOOP;
  UPDATE tidemark.stones s SET row_count = tidemark.sealed_rows(log_id, number) WHERE s.log_id = log_id AND s.number = number;
EXCEPTION WHEN lock_not_available THEN
  NULL;
END $$;
