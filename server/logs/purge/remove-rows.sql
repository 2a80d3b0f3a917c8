-- Removes about one batch of a log's rows that are consumed at `mark`: whole stones by TRUNCATE, the rest
-- by DELETE. With no patience, a stone that could go whole a little later is also left to DELETE.
-- The caller holds the log's catalog row and writes the ledger.
--
-- TRUNCATE's lock lasts until the commit. A stone that a refresh or a late writer may still ask for goes
-- whole only if the commit follows at once. Any other is in nobody's way, and uses up a hundredth as much of the batch.
CREATE OR REPLACE FUNCTION tidemark.remove_rows(
  log_id integer, mark tidemark.log_position, patience text,
  OUT row_count bigint, OUT is_estimate boolean, OUT freed_bytes bigint, OUT more boolean
) LANGUAGE plpgsql AS $$
DECLARE
  allowance bigint := (tidemark.throttle(log_id)).batch_rows;
  stone record;
  reclaimed record;
  deleted bigint;
BEGIN
  SELECT 0, false, 0, false INTO row_count, is_estimate, freed_bytes, more;
  FOR stone IN SELECT * FROM tidemark.purgeable_stones(log_id, mark, patience) LOOP
    more := more OR allowance <= 0;
    EXIT WHEN allowance <= 0;

    IF stone.goes_whole AND (stone.is_unasked OR tidemark.commits_at_once()) THEN
      reclaimed := tidemark.reclaim_stone(log_id, stone.number, mark);
      IF reclaimed.outcome = 'truncated' THEN
        row_count := row_count + reclaimed.row_count;
        allowance := allowance - ceil(reclaimed.row_count / CASE WHEN stone.is_unasked THEN 100.0 ELSE 1 END);
        is_estimate := is_estimate OR reclaimed.is_estimate;
        freed_bytes := freed_bytes + reclaimed.freed_bytes;
        CONTINUE;
      ELSIF reclaimed.outcome = 'wait' AND patience <> 'none' THEN
        more := true;
        CONTINUE;
      END IF;
    END IF;

    deleted := tidemark.delete_batch(log_id, stone.number, mark, allowance);
    row_count := row_count + deleted;
    allowance := allowance - deleted;
    IF allowance <= 0 AND tidemark.stone_holds(tidemark.stone_table(log_id, stone.number), mark, false) THEN
      more := true;
    END IF;
  END LOOP;
END $$;
