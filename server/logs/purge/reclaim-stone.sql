-- Tries to remove a consumed stone whole. The outcome is 'truncated'; 'wait', to try again shortly; or
-- 'delete', when its rows are better deleted now and its space returned by a later step.
--
-- A stone waits ten seconds at most for older snapshots, and is then truncated all the same; one that is
-- still locked by then is left to DELETE. A small stone's rows are not worth the wait.
CREATE OR REPLACE FUNCTION tidemark.reclaim_stone(
  log_id integer, number smallint, mark tidemark.log_position,
  OUT outcome text, OUT row_count bigint, OUT is_estimate boolean, OUT freed_bytes bigint
) LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  stone text := tidemark.stone_table(log_id, number);
  heap bigint := tidemark.stone_bytes(stone, true);
  has_waited boolean := EXISTS (
    SELECT FROM tidemark.stones s
    WHERE s.log_id = log_id AND s.number = number AND s.waiting_since < clock_timestamp() - interval '10 seconds'
  );
BEGIN
  IF has_waited OR NOT EXISTS (SELECT FROM tidemark.older_snapshots(log_id)) THEN
    -- Counted before the lock is taken, to keep that short.
    row_count := tidemark.sealed_rows(log_id, number);
    is_estimate := false;
    IF row_count IS NULL THEN
      SELECT c.* INTO row_count, is_estimate FROM tidemark.count_stone(stone, mark, false, 50000, 2000) AS c;
    END IF;
    freed_bytes := tidemark.stone_bytes(stone, false);
    IF tidemark.truncate_stone(log_id, number, mark) THEN
      outcome := 'truncated';
      freed_bytes := freed_bytes - tidemark.stone_bytes(stone, false);
      RETURN;
    END IF;
  END IF;

  UPDATE tidemark.stones s SET waiting_since = clock_timestamp()
  WHERE s.log_id = log_id AND s.number = number AND s.waiting_since IS NULL;
  outcome := CASE WHEN has_waited OR heap <= pg_size_bytes('1MB') THEN 'delete' ELSE 'wait' END;
END $$;
